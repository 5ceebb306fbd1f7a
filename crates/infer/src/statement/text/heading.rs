//! The titles that judges give to the sections of a statement.

use unicode_normalization::UnicodeNormalization;

/// The longest line that is looked up as a title.
const MAX_TITLE: usize = 90;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Title {
    Story,
    /// A description of the input, or an example: a bare "Input" is used for both.
    Input,
    Output,
    InputFormat,
    OutputFormat,
    Constraints,
    Examples,
    SampleInput,
    SampleOutput,
    /// The titles of a table that has an input and its output side by side.
    SamplePair,
    /// Notes, and limits that hold for some tests only.
    Other,
}

/// Titles in lower case, with nothing but their letters.
const TITLES: &[(Title, &str)] = &[
    (
        Title::Story,
        "problem problemstatement statement description problemdescription task legend story 問題 問題文 課題 문제 题目描述 условие",
    ),
    (
        Title::Input,
        "input stdin standardinput 入力 입력 输入 входныеданные ввод",
    ),
    (
        Title::Output,
        "output stdout standardoutput expectedoutput expected 出力 출력 输出 выходныеданные вывод",
    ),
    (
        Title::InputFormat,
        "inputformat inputspecification inputspecifications inputdescription theinput inputdata inputs inputandoutput 入力形式 입력형식 输入格式 форматвходныхданных форматввода",
    ),
    (
        Title::OutputFormat,
        "outputformat outputspecification outputspecifications outputdescription theoutput outputdata outputs 出力形式 출력형식 输出格式 форматвыходныхданных форматвывода",
    ),
    (
        Title::Constraints,
        "constraints constraint limits bounds restrictions inputconstraints inputlimits 制約 制限 制約条件 入力制約 제한 제약 제약조건 제한사항 数据范围 ограничения",
    ),
    (
        Title::Examples,
        "example examples sample samples sampletests sampletest sampleinputandoutput test testcase 入出力例 サンプル 예제 样例 输入输出样例 пример примеры",
    ),
    (
        Title::SampleInput,
        "sampleinput exampleinput inputexample inputsample testinput 入力例 サンプル入力 예제입력 입력예제 입력예시 输入样例 样例输入",
    ),
    (
        Title::SampleOutput,
        "sampleoutput exampleoutput outputexample outputsample testoutput outputforsampleinput outputforthesampleinput 出力例 サンプル出力 예제출력 출력예제 출력예시 输出样例 样例输出",
    ),
    (
        Title::SamplePair,
        "sampleinputsampleoutput inputoutput standardinputstandardoutput stdinstdout",
    ),
    (
        Title::Other,
        "note notes hint hints explanation sampleexplanation explanationofsample explanationforsample scoring subtask subtasks partialscore partialscores interaction source 部分点 小課題 注意 ヒント 힌트 노트 출처 서브태스크 알고리즘분류 说明提示 примечание",
    ),
];

/// The title that `text` is, whatever its number, its decoration and a "Copy" button beside it.
pub(super) fn title(text: &str) -> Option<Title> {
    if text.len() > MAX_TITLE {
        return None;
    }
    let text: String = text.nfkc().flat_map(char::to_lowercase).collect();
    let named = text.split('(').next().unwrap_or_default();
    let letters: String = named.chars().filter(|it| it.is_alphabetic()).collect();
    let key = ["copy", "복사", "复制", "скопировать"]
        .iter()
        .fold(letters, |key, button| key.replace(button, ""));
    let found = TITLES
        .iter()
        .find(|it| it.1.split(' ').any(|title| title == key));
    found.map(|it| it.0)
}

/// A title that stands alone on its line, or before a colon and the start of its section.
pub(super) fn leading_title(line: &str) -> Option<(Title, &str)> {
    let before_colon = || {
        let (name, rest) = line.split_once([':', '：'])?;
        Some((title(name)?, rest.trim_start_matches(['*', '_']).trim()))
    };
    let alone = || {
        title(line)
            .filter(|_| !line.trim_end().ends_with('.'))
            .map(|it| (it, ""))
    };
    before_colon().or_else(alone)
}
