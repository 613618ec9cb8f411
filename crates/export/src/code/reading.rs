//! The `main` of a program, which reads a position a line.

use super::Language;
use super::statement::Program;
use super::syntax::Syntax;

/// The lines that read `line`, and the arguments that they give.
///
/// One list takes the numbers that the other parts leave. Several need their brackets.
fn arguments(s: &Syntax, program: &Program) -> (Vec<String>, Vec<String>) {
    let width = |own: &lastmove_rules::Shape| own.arity.unwrap_or(1);
    let (lists, singles): (Vec<_>, Vec<_>) =
        program.shapes.iter().partition(|own| own.collection.is_some());
    let fixed: usize = singles.into_iter().map(width).sum();
    let (mut lines, mut given, mut used, mut met) = (Vec::new(), Vec::new(), 0, 0);
    let declare = s.choose("", "auto ");
    if lists.len() > 1 {
        lines.push(format!("{declare}groups = pieces(line)"));
        lines.push(format!(
            "require(len(groups) == {}, \"each list needs its brackets\")",
            2 * lists.len() + 1
        ));
        let outside = (0..=lists.len()).map(|own| format!("groups[{}]", 2 * own));
        let all =
            outside.reduce(|x, y| s.choose(format!("{x} + {y}"), format!("joined({x}, {y})")));
        lines.push(format!("{declare}given = {}", all.unwrap_or_default()));
    } else {
        lines.push(format!("{declare}given = numbers(line)"));
    }
    if fixed > 0 || lists.len() > 1 {
        let sign = if lists.len() == 1 { ">=" } else { "==" };
        lines.push(format!(
            "require(len(given) {sign} {fixed}, \"that is the wrong count of numbers\")"
        ));
    }
    for shape in &program.shapes {
        // Places count from 1, and after the one list from the end.
        let place = |place: usize| match (lists.len(), met) {
            (1, 1) => format!("len(given) - {}", fixed - place),
            _ => place.to_string(),
        };
        let flat = match (shape.collection, lists.len()) {
            (None, _) if shape.arity.is_none() => format!("at(given, {})", place(used + 1)),
            (None, _) => {
                format!("between(given, {}, {})", place(used + 1), place(used + width(shape)))
            }
            (_, 1) if fixed == 0 => "given".to_owned(),
            (_, 1) => format!("between(given, {}, len(given) - {})", used + 1, fixed - used),
            _ => format!("groups[{}]", 2 * met + 1),
        };
        given.push(match (shape.collection, shape.arity) {
            (None, None) if lists.is_empty() => format!("given[{used}]"),
            (Some(_), Some(arity)) => format!("chunks({flat}, {arity})"),
            _ if program.is_sum => s.choose(format!("*{flat}"), flat),
            _ => flat,
        });
        if shape.collection.is_some() { met += 1 } else { used += width(shape) }
    }
    (lines, given)
}

pub(super) fn main(s: &Syntax, program: &Program, has_letters: bool) -> String {
    let (mut lines, given) = arguments(s, program);
    let given = given.join(", ");
    // An empty line is an empty list, and otherwise no position.
    let skips = program.is_sum || !matches!(&program.shapes[..], [own] if own.collection.is_some());
    let answer = match has_letters {
        true => format!("outcome({given})"),
        false => s.choose(
            format!("\"N\" if wins({given}) else \"P\""),
            format!("(wins({given}) ? 'N' : 'P')"),
        ),
    };
    lines.push(s.choose(format!("print({answer})"), format!("std::cout << {answer} << '\\n'")));
    let lines: String =
        lines.iter().map(|line| format!("            {line}{}\n", s.choose("", ";"))).collect();
    match s.language {
        Language::Python => {
            let source = if skips { "filter(str.strip, sys.stdin)" } else { "sys.stdin" };
            format!(
                r#"def main() -> None:
    getattr(sys, "set_int_max_str_digits", int)(0)
    for line in {source}:
        try:
{lines}        except ValueError as error:
            sys.exit(f"error: {{error}}: {{line.strip()}}")


if __name__ == "__main__":
    main()
"#
            )
        }
        Language::Cpp => {
            let skip = "        if (line.find_first_not_of(\" \\t\\r\") > line.size()) continue;\n";
            let skip = if skips { skip } else { "" };
            format!(
                r#"int main() {{
    std::ios::sync_with_stdio(false);
    for (std::string line; std::getline(std::cin, line);) {{
{skip}        try {{
{lines}        }} catch (const std::invalid_argument &error) {{
            std::cerr << "error: " << error.what() << ": " << line << '\n';
            return 1;
        }}
    }}
}}
"#
            )
        }
    }
}
