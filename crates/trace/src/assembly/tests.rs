use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const SOURCE: &str =
    "int spare(void) {\n  return 1;\n}\nint main(void) {\n  if (x == 5)\n    puts(s);\n}\n";
const ASSEMBLY: &str = r#"
	.file 1 "./lib/../\303\251.c"
	.file 2 "/usr/include/\303\251.c"
	.type	library, @function
library:
	.loc 2 5 1
	call	__sanitizer_cov_trace_pc@PLT
	ret
	.size	library, .-library
	.type	spare, @function
spare:
	.loc 1 1 1
	pushq	%rbp
	.loc 1 2 1
	ret
	.size	spare, .-spare
	.type	main, @function
main:
	.loc 1 4 1
	endbr64
	pushq	%rbp
	.loc 1 5 1
	call	__sanitizer_cov_trace_pc@PLT
	bl	__sanitizer_cov_trace_const_cmp4
	.loc 1 6 1
	call	strcmp@PLT
.L2:
	nop
	.loc 1 7 1
	ret
	.size	main, .-main
	.section	.debug_info,"",@progbits
	.quad	spare
"#;

#[test]
fn only_own_code_gets_sites_and_only_its_used_statements_are_listed() {
    let mut instrumenter = Instrumenter::new([("./é.c", SOURCE)]);
    let rewritten = instrumenter.rewrite(ASSEMBLY);
    let main = rewritten.split("main:").nth(1).unwrap().lines();
    let code = main.map(str::trim).filter(|it| !it.starts_with('.'));
    let expected = "endbr64|judge_enter|judge_line 3|pushq\t%rbp|judge_line 4|judge_branch 0|\
        judge_integers judge_const_cmp4, 0|judge_line 5|judge_before_call judge_chars_chars, 1|\
        call\tstrcmp@PLT|judge_line 5|nop|judge_line 6|ret";
    assert_eq!(Vec::from_iter(code.skip(1)).join("|"), expected);
    assert!(!rewritten.contains(CALLBACK));

    let (_, sites) = instrumenter.finish();
    let unreached = sites.unreached(|probe| probe == 3 || probe == 4);
    assert_eq!(unreached, [Place { file: 0, line: 6 }]);
}

#[test]
fn only_comparisons_of_strings_are_read_as_such() {
    let traits = "IcSt11char_traitsIcESaIcEEb";
    for (callee, expected) in [
        (
            format!("_ZStne{traits}RKN{STRING}IT_T0_T1_EEPKS5_"),
            Some("string_chars"),
        ),
        (
            format!("_ZSteq{traits}PKT_RKN{STRING}IS3_T0_T1_EE"),
            Some("chars_string"),
        ),
        (
            format!("_ZStne{traits}RKN{STRING}IT_T0_T1_EESA_"),
            Some("string_string"),
        ),
        (format!("_ZSteqIcN{STRING}IcEEEbRKSt4pairIT_T0_ESB_"), None),
        ("_ZSteqIcSaIcEEbRKSt6vectorIT_T0_ES6_".into(), None),
    ] {
        assert_eq!(compared_texts(&callee), expected, "{callee}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn damaged_assembly_yields_sites_in_own_files_only(edits in prop::collection::vec((0..ASSEMBLY.len(), "[\"\\\\é0-9\n .:,]"), 0..12)) {
        let mut letters = Vec::from_iter(ASSEMBLY.chars().map(String::from));
        for (at, letter) in edits {
            letters[at] = letter;
        }
        let mut instrumenter = Instrumenter::new([("é.c", SOURCE)]);
        instrumenter.rewrite(&letters.concat());
        let (_, sites) = instrumenter.finish();
        let places = [sites.unreached(|probe| probe == 1), sites.branches].concat();
        prop_assert!(places.iter().all(|it| it.file == 0 && it.line > 0));
    }
}
