//! Checks declarations against the header: each becomes static assertions for the C compiler.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

const CRATE: &str = env!("CARGO_MANIFEST_DIR");

/// What the C compiler prints for the header followed by `source`, or else its complaints.
fn compile(mode: &str, source: &str) -> Result<String, String> {
    let mut compiler = Command::new("cc")
        .args([mode, "-std=c11", "-xc", "-", "-I", &format!("{CRATE}/bundled/include")])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .expect("cc should start");
    write!(compiler.stdin.take().unwrap(), "#include <cudaprobe.h>\n{source}").unwrap();
    let output = compiler.wait_with_output().unwrap();
    if output.status.success() {
        Ok(String::from_utf8_lossy(&output.stdout).into())
    } else {
        Err(String::from_utf8_lossy(&output.stderr).into())
    }
}

fn header_without_comments() -> String {
    compile("-E", "").unwrap()
}

fn assert_in_c(conditions: impl IntoIterator<Item = String>) {
    let assertion = |condition| format!("_Static_assert({condition}, \"Rust differs\");\n");
    let source: String = conditions.into_iter().map(assertion).collect();
    if let Err(complaints) = compile("-fsyntax-only", &source) {
        panic!("{complaints}");
    }
}

/// The C spelling of a Rust type. `__typeof__` spares us C's inside-out declarators.
fn c_type(rust: &str) -> String {
    let rust = rust.replace(char::is_whitespace, "");
    if let Some(pointee) = rust.strip_prefix("*const") {
        return format!("__typeof__({}) const*", c_type(pointee));
    }
    if let Some(pointee) = rust.strip_prefix("*mut") {
        return format!("__typeof__({})*", c_type(pointee));
    }
    if let Some((element, length)) = rust.strip_prefix('[').and_then(|rest| rest.rsplit_once(';')) {
        return format!("__typeof__({})[{length}", c_type(element));
    }
    if let Some(callback) = rust.strip_prefix("Option<unsafeextern\"C\"fn(") {
        let (arguments, result) = callback.trim_end_matches('>').rsplit_once(')').unwrap();
        let arguments: Vec<_> = arguments.split_terminator(',').collect();
        return c_function_pointer(&arguments, result.trim_start_matches("->"));
    }
    match rust.as_str() {
        "" | "c_void" => "void".into(),
        "c_char" => "char".into(),
        "usize" => "size_t".into(),
        "f32" => "float".into(),
        "f64" => "double".into(),
        "i8" | "i16" | "i32" | "i64" => format!("int{}_t", &rust[1..]),
        "u8" | "u16" | "u32" | "u64" => format!("uint{}_t", &rust[1..]),
        _ => rust,
    }
}

fn c_function_pointer(arguments: &[&str], result: &str) -> String {
    let arguments: Vec<_> = arguments.iter().map(|argument| c_type(argument)).collect();
    let arguments = if arguments.is_empty() { "void".into() } else { arguments.join(", ") };
    format!("__typeof__({})(*)({arguments})", c_type(result))
}

/// Compares pointers to the two, because the built-in ignores a qualifier at the top.
fn same_type(left: &str, right: &str) -> String {
    format!("__builtin_types_compatible_p(__typeof__({left})*, __typeof__({right})*)")
}

pub fn check_type(name: &str, rust: &str) {
    assert_in_c([same_type(name, &c_type(rust))]);
}

pub fn check_values(constants: &[(&str, i128)]) {
    assert_in_c(constants.iter().map(|(name, value)| format!("{name} == {value}")));
}

pub fn check_function(address: &str, arguments: &[&str], result: &str) {
    assert_in_c([same_type(address, &c_function_pointer(arguments, result))]);
}

pub fn check_struct(name: &str, size: usize, alignment: usize, fields: &[(&str, &str, usize)]) {
    let mut conditions =
        vec![format!("sizeof({name}) == {size}"), format!("_Alignof({name}) == {alignment}")];
    for (field, rust, offset) in fields {
        let field = field.trim_start_matches("r#");
        conditions.push(format!("offsetof({name}, {field}) == {offset}"));
        conditions.push(same_type(&format!("(({name}*)0)->{field}"), &c_type(rust)));
    }
    assert_in_c(conditions);

    // A forgotten field can hide in padding.
    let header = header_without_comments();
    let (_, rest) = header.split_once(&format!("struct {name} {{")).unwrap();
    let (body, _) = rest.split_once('}').unwrap();
    assert_eq!(body.matches(';').count(), fields.len(), "{name} has other fields in C");
}

fn public_names(source: &str) -> BTreeSet<&str> {
    source
        .split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_')
        .filter(|word| word.starts_with("cudaprobe_") || word.starts_with("CUDAPROBE_"))
        .collect()
}

#[test]
fn everything_in_the_header_is_declared() {
    let mut code = String::new();
    for module in include_str!("lib.rs").lines().filter_map(|line| line.strip_prefix("pub use ")) {
        let file = format!("{CRATE}/src/{}.rs", module.trim_end_matches("::*;"));
        let source = fs::read_to_string(file).unwrap();
        code.extend(source.split_inclusive('\n').filter(|line| !line.trim().starts_with("//")));
    }
    let header = header_without_comments();
    let missing = &public_names(&header) - &public_names(&code);
    assert!(missing.is_empty(), "not declared: {missing:?}");
}

#[test]
fn the_header_has_the_crates_version() {
    let expanded = compile("-E", "CUDAPROBE_VERSION").unwrap();
    assert_eq!(expanded.lines().last().unwrap(), format!("{:?}", crate::CUDAPROBE_VERSION));
}

#[test]
fn wrong_declarations_are_caught() {
    let wrong: [fn(); 6] = [
        || check_values(&[("CUDAPROBE_OK", 1)]),
        || check_type("cudaprobe_status", "u32"),
        || check_function("&cudaprobe_version", &[], "*mut c_char"),
        || check_function("&cudaprobe_text_free", &[], ""),
        || check_struct("cudaprobe_attribute", 16, 8, &[("key", "*const c_char", 0)]),
        || {
            check_struct(
                "cudaprobe_attribute",
                16,
                8,
                &[("key", "*const c_char", 8), ("value", "i64", 0)],
            )
        },
    ];
    for (index, check) in wrong.into_iter().enumerate() {
        assert!(std::panic::catch_unwind(check).is_err(), "case {index} was accepted");
    }
}
