<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="{{ title }}" tests="{{ total.tests }}" failures="{{ total.failures }}" errors="{{ total.errors }}" time="{{ total.seconds }}">
{% for suite in suites %}
  <testsuite name="{{ suite.name }}" tests="{{ suite.counts.tests }}" failures="{{ suite.counts.failures }}" errors="{{ suite.counts.errors }}" skipped="{{ suite.counts.skipped }}" time="{{ suite.counts.seconds }}">
    <properties><property name="score" value="{{ suite.score }}"/><property name="max_score" value="{{ max_score }}"/></properties>
  {% for case in suite.cases %}
    <testcase classname="{{ suite.name }}.{{ case.problem }}" name="{{ case.name }}" time="{{ case.seconds }}"
    {%- if case.trouble == "skipped" %}><skipped/></testcase>
    {% elif case.trouble %}><{{ case.trouble }} type="{{ case.kind }}" message="{{ case.message }}">{{ case.detail }}</{{ case.trouble }}></testcase>
    {% else %}/>
    {% endif %}
  {% endfor %}
  </testsuite>
{% endfor %}
</testsuites>
