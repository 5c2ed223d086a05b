//! The plan against the interpreter, and both against jq.

use std::io::Write;
use std::process::{Command, Stdio};
use std::rc::Rc;

use bstr::ByteSlice;
use jstage::program::{Code, Options, Program, Runtime, with_stack};
use jstage::value::Value;

use jstage::stage::Mode;

use crate::{generate, run, seeded};

fn results(code: &Code, input: &str) -> Vec<String> {
    let mut results = Vec::new();
    let outcome = code.run(&mut Value::parse(input.as_bytes()).unwrap(), &mut |value| {
        results.push(value.to_string());
        Ok(())
    });
    results.extend(outcome.err().map(|stop| format!("{stop:?}")));
    results
}

#[test]
fn plan_and_interpreter_agree() {
    with_stack(|| {
        let runtime = Rc::new(Runtime::default());
        for (seed, mut random) in seeded(2500) {
            let text = generate::program(&mut random);
            let program =
                Program::compile(&text, &Options::default()).unwrap_or_else(|problems| panic!("{text}: {problems:?}"));
            let (plan, interpreter) = (program.plan(&runtime), program.interpret(&runtime));
            for _ in 0..4 {
                let input = generate::message(&mut random, 3);
                assert_eq!(results(&plan, &input), results(&interpreter, &input), "seed {seed}: {text} on {input}");
            }
        }
    });
}

#[test]
fn a_comparison_with_a_constant_is_that_of_the_values() {
    const SCALARS: &str = r#"0 -0 1 1.0 -1.5 1e2 100 1e400 9007199254740992 9007199254740993 9007199254740993.0
        18446744073709551615 0.1 0.10000000000000000001 "" "a" "\u0061" "é" "1" null true [1]"#;
    with_stack(|| {
        let runtime = Rc::new(Runtime::default());
        for constant in SCALARS.split_whitespace() {
            let tests = ["==", "!=", "<", "<=", ">", ">="].map(|operator| format!("{operator} {constant}"));
            let text = tests.map(|test| format!(".a.b {test}, (.a.b, nan | . {test}), .a.none {test}")).join(", ");
            let program = Program::compile(&text, &Options::default()).unwrap();
            let (plan, interpreter) = (program.plan(&runtime), program.interpret(&runtime));
            for input in SCALARS.split_whitespace().map(|scalar| format!("{{\"a\":{{\"b\":{scalar}}}}}")) {
                assert_eq!(results(&plan, &input), results(&interpreter, &input), "{constant} against {input}");
            }
        }
    });
}

#[test]
fn an_object_is_written_as_it_would_be_built() {
    for (seed, mut random) in seeded(200) {
        let [first, second] = [(); 2].map(|()| generate::program(&mut random));
        let program = format!(".[]? | {{a: .a.b, \"\\\"\": {{b: [{first}], c, d: {{}}}}, e: ([{second}] | .[0])}}");
        let input = String::from_iter((0..8).map(|_| generate::message(&mut random, 3).replace(':', " : ") + "\n"));
        let [written, built] = [program.clone(), format!("{program} | first(.)")]
            .map(|text| run(Mode::Split, &text, input.as_bytes(), Default::default()));
        assert_eq!((written.output, written.reports), (built.output, built.reports), "seed {seed}: {program}");
    }
}

#[test]
fn every_builtin_compiles() {
    with_stack(|| {
        let runtime = Rc::new(Runtime::default());
        let names = results(&Program::compile("builtins[]", &Options::default()).unwrap().plan(&runtime), "null");
        assert!(names.len() > 200);
        for name in names {
            let (name, arity) = name.trim_matches('"').split_once('/').unwrap();
            let arguments = vec!["."; arity.parse().unwrap()].join("; ");
            let text = if arguments.is_empty() { name.into() } else { format!("{name}({arguments})") };
            let program =
                Program::compile(&text, &Options::default()).unwrap_or_else(|problems| panic!("{text}: {problems:?}"));
            drop((program.plan(&runtime), program.interpret(&runtime)));
        }
    });
}

pub fn require_jq() {
    let version = Command::new("jq").arg("--version").output().unwrap().stdout;
    assert!(version.starts_with(b"jq-1.8") && !version.contains_str("jstage"), "this is not jq 1.8");
}

/// `None` if jq refuses the program or crashes on it.
fn answers_of_jq(program: &str, inputs: &[String]) -> Option<Vec<String>> {
    let mut jq = Command::new("jq")
        .args(["-c", program])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let _ = jq.stdin.take().unwrap().write_all(inputs.join("\n").as_bytes());
    let output = jq.wait_with_output().unwrap();
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).lines().map(String::from).collect())
}

/// `PROPERTY_ROUNDS=10 cargo test --test properties -- --ignored`
#[test]
#[ignore = "needs jq 1.8 on PATH"]
fn jq_agrees() {
    require_jq();
    let differences = with_stack(|| {
        let runtime = Rc::new(Runtime::default());
        let mut compared = 0;
        let compare = |(seed, mut random)| {
            let text = format!("[{}]", generate::program(&mut random));
            let inputs = Vec::from_iter((0..8).map(|_| generate::message(&mut random, 3)));
            let plan = Program::compile(&text, &Options::default()).unwrap().plan(&runtime);
            inputs.iter().zip(answers_of_jq(&text, &inputs)?).find_map(|(input, theirs)| {
                let ours = results(&plan, input).concat();
                compared += 1;
                (ours != theirs)
                    .then(|| format!("seed {seed}: {text}\n  on     {input}\n  jq     {theirs}\n  jstage {ours}"))
            })
        };
        let differences = Vec::from_iter(seeded(1000).filter_map(compare));
        assert!(compared > 7000, "jq answered only {compared} times");
        differences
    });
    assert!(differences.is_empty(), "{} programs differ:\n{}", differences.len(), differences.join("\n"));
}
