<?xml version="1.0" encoding="utf-8"?>
<problem>
    <names><name language="english"{title}/></names>
    <judging{judging}>
        <testset{testset}>
            <time-limit>{time}</time-limit>
            <memory-limit>{memory}</memory-limit>
            <input-path-pattern>tests/%02d</input-path-pattern>
            <answer-path-pattern>tests/%02d.a</answer-path-pattern>
            <tests>{tests}</tests>
        </testset>
    </judging>
    <files><resources>{resources}</resources></files>
    <assets>{assets}</assets>
</problem>
