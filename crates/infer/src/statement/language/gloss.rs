//! Japanese and Korean, glossed word for word into the English that the grammars read.
//!
//! Statements use a small vocabulary for inputs, and the grammars look for cues rather than whole
//! sentences, so the order of words matters little. A bound that follows its number becomes "or
//! less", which English also puts after it. Three glosses are no English: `orunder` and `orover`
//! are the strict bounds, and `maybe` makes its whole sentence a permission.

/// Each gloss, with the spellings that have it. Spaces in the text are ignored.
const JAPANESE: &[(&str, &str)] = &[
    ("is", "は"),
    ("and", "と および 及び かつ"),
    ("or", "または もしくは あるいは か"),
    ("to", "から 〜"),
    (
        "",
        "の まで です である であり のいずれか いずれか のどちらか のみ",
    ),
    ("or more", "以上"),
    ("or less", "以下 以内 を超えない を超えません を越えない"),
    ("orunder", "未満 より小さい"),
    ("orover", "より大きい"),
    ("at most", "高々 たかだか 最大で"),
    ("exactly", "ちょうど"),
    (
        "following format",
        "以下の形式 次の形式 以下のよう 以下の条件 以下の制約 以下を満た",
    ),
    ("th line", "行目"),
    ("line onward", "行目から 行目以降"),
    ("lines", "行 行にわたって 行に渡って 行からな"),
    ("each line", "各行 それぞれの行"),
    ("first line", "最初の行"),
    ("last line", "最後の行"),
    ("next", "続く 次の 続いて つづく"),
    ("th", "番目"),
    ("each", "各 それぞれ"),
    ("all", "すべて 全て 全ての いずれも"),
    ("input", "入力"),
    ("given", "与えられ が与えられ 書かれ が書かれ"),
    ("items", "個 つの"),
    ("integer", "整数"),
    ("positive integer", "正整数 正の整数 自然数"),
    ("nonnegative integer", "非負整数 非負の整数"),
    ("real", "実数 小数"),
    ("decimal places", "小数点以下 小数第"),
    ("values", "値 数値"),
    ("absolute", "絶対値"),
    ("string", "文字列"),
    ("sequence", "数列"),
    ("characters", "文字"),
    ("length", "長さ 文字数"),
    ("sum", "総和 合計 和"),
    ("consists", "からな から成 で構成 から構成 のみを含"),
    ("lowercase letters", "英小文字 小文字"),
    ("uppercase letters", "英大文字 大文字"),
    ("letters", "アルファベット 英字"),
    ("alphanumeric", "英数字"),
    ("digits", "数字"),
    ("distinct", "異な 相異な 互いに異な 重複しない 重複はない"),
    ("permutation", "順列 並び替え 並べ替え"),
    ("ascending", "昇順 小さい順"),
    ("descending", "降順 大きい順"),
    ("even", "偶数"),
    ("odd", "奇数"),
    ("prime", "素数"),
    ("coprime", "互いに素"),
    ("multiple", "倍数"),
    ("graph", "グラフ"),
    ("tree", "木"),
    ("edges", "辺 道路"),
    ("connected", "連結"),
    ("simple", "単純"),
    ("directed", "有向"),
    ("undirected", "無向 双方向"),
    ("multiedges", "多重辺 二重辺"),
    ("selfloops", "自己ループ 自己辺"),
    ("cycles", "閉路"),
    ("points", "座標"),
    ("never", "存在しない ない ません"),
    (
        "maybe",
        "とは限らない とは限りません こともある ことがある 場合がある 場合もある 可能性がある かもしれ",
    ),
    ("if", "ならば なら のとき 場合"),
    ("exists", "存在する"),
    ("guaranteed", "保証 仮定してよい"),
    ("satisfies", "を満た"),
    ("datasets", "データセット テストケース"),
    (
        "number of datasets",
        "データセットの数 テストケースの数 データセット数 テストケース数 データセットの個数",
    ),
    ("multiple", "複数"),
    ("ends", "終わり 終了 終わる 終端"),
    ("subtask", "部分点 小課題 配点 点分"),
];

const KOREAN: &[(&str, &str)] = &[
    ("first line", "첫째줄 첫줄 첫번째줄"),
    ("second line", "둘째줄 두번째줄"),
    (
        "next line",
        "셋째줄 세번째줄 넷째줄 네번째줄 다섯째줄 다음줄 그다음줄",
    ),
    ("last line", "마지막줄"),
    (
        "line onward",
        "둘째줄부터 두번째줄부터 셋째줄부터 세번째줄부터 넷째줄부터 다음줄부터 그다음줄부터 첫째줄부터",
    ),
    ("lines", "개의줄 개줄 줄"),
    ("th line", "번째줄"),
    ("each line", "각줄 각각의줄"),
    ("one per line", "한줄에하나씩 한줄에한개씩"),
    ("one line", "한줄"),
    ("next", "다음 이어서 이후 이어지는"),
    ("th", "번째 번"),
    ("each", "각 각각"),
    ("all", "모든 모두"),
    ("input", "입력"),
    ("given", "주어진 주어지는 주어집"),
    ("given and", "주어지고 주어지며"),
    ("and", "그리고 및"),
    ("or", "또는 혹은"),
    ("two", "두 두개의"),
    ("three", "세 세개의"),
    ("four", "네 네개의"),
    ("five", "다섯 다섯개의"),
    ("count", "개수 갯수 크기 의수 의개수"),
    ("integer", "정수"),
    ("positive integer", "자연수 양의정수"),
    ("nonnegative integer", "음이아닌정수 자연수또는0"),
    ("real", "실수"),
    ("decimal places", "소수점"),
    ("number", "수 값 숫자"),
    ("sequence", "수열 배열"),
    ("absolute", "절댓값 절대값"),
    ("string", "문자열 단어 이름"),
    ("characters", "문자 글자"),
    ("length", "길이"),
    ("sum", "합 총합"),
    ("consists", "이루어 구성"),
    ("lowercase letters", "소문자"),
    ("uppercase letters", "대문자"),
    ("lowercase uppercase letters", "대소문자"),
    ("letters", "알파벳 영문자"),
    ("digits", "숫자로 숫자만 숫자와"),
    (
        "separated",
        "공백으로구분 공백을사이 빈칸을사이 빈칸으로구분",
    ),
    ("without spaces", "공백없이"),
    ("spaces", "공백"),
    (
        "or less",
        "보다작거나같 이하 을넘지않 를넘지않 넘지않 보다크지않",
    ),
    ("or more", "보다크거나같 이상 보다작지않"),
    ("orunder", "보다작 미만"),
    ("orover", "보다크 보다큰 초과"),
    ("at most", "최대"),
    ("at least", "최소 적어도"),
    (
        "distinct",
        "서로다른 서로다르 중복되지않 중복되는경우는없 모두다르 중복없이 같지않",
    ),
    ("permutation", "순열"),
    ("ascending", "오름차순 비내림차순"),
    ("descending", "내림차순 비오름차순"),
    ("even", "짝수"),
    ("odd", "홀수"),
    ("prime", "소수"),
    ("coprime", "서로소"),
    ("multiple", "배수"),
    ("graph", "그래프"),
    ("tree", "트리"),
    ("edges", "간선 도로"),
    ("connected", "연결그래프 연결되어있"),
    ("multiedges", "같은간선 중복간선 중복된간선"),
    ("directed", "방향그래프 단방향"),
    ("undirected", "양방향 무방향 방향없는"),
    ("points", "좌표"),
    ("same", "같은"),
    ("never", "없다 없으 없고 않는다 한번만"),
    ("maybe", "수도있 수있다 수있습"),
    ("if", "경우 만약"),
    ("guaranteed", "보장 항상 경우만"),
    ("datasets", "테스트케이스"),
    (
        "number of datasets",
        "테스트케이스의개수 테스트케이스의수 테스트케이스개수 테스트데이터의개수",
    ),
    ("multiple", "여러"),
    ("ends", "입력의마지막 입력의끝"),
    ("subtask", "서브태스크"),
];

/// Korean endings, which count only when they are joined to what is before them.
const PARTICLES: &[(&str, &str)] = &[
    ("is", "은 는"),
    ("and", "와 과"),
    ("to", "부터"),
    ("", "의 까지"),
    ("items", "개 개의 명의"),
];

/// The gloss of the longest known word that `text` opens with, and the bytes that it takes. An
/// unknown word has no gloss.
pub(super) fn gloss(text: &str, follows_space: bool) -> (Option<&'static str>, usize) {
    let is_hangul = |letter: char| ('가'..='힣').contains(&letter);
    let first = text.chars().next().unwrap_or(' ');
    let tables: &[_] = match (is_hangul(first), follows_space) {
        (true, true) => &[KOREAN],
        (true, false) => &[KOREAN, PARTICLES],
        (false, _) if ('\u{3000}'..='\u{9fff}').contains(&first) => &[JAPANESE],
        (false, _) => &[],
    };
    let entries = tables
        .iter()
        .copied()
        .flatten()
        .filter(|it| it.1.contains(first));
    let found = entries.flat_map(|(gloss, spellings)| {
        spellings
            .split(' ')
            .filter_map(|it| Some((*gloss, taken(text, it)?)))
    });
    match found.max_by_key(|it| it.1) {
        Some((gloss, length)) => (Some(gloss), length),
        None if is_hangul(first) => (None, text.len() - text.trim_start_matches(is_hangul).len()),
        None => (None, first.len_utf8()),
    }
}

/// The bytes of `text` that spell `word`, with a space allowed before each letter.
fn taken(text: &str, word: &str) -> Option<usize> {
    let rest = word.chars().try_fold(text, |rest, letter| {
        rest.strip_prefix(' ').unwrap_or(rest).strip_prefix(letter)
    })?;
    Some(text.len() - rest.len())
}
