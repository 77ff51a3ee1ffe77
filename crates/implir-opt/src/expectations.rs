//! `--verify-diagnostics`: comments such as `// expected-error @+1 {{text}}`.

use std::ops::Range;

use implir_ir::{Context, Diagnostic, HashMap, Loc, Severity, SourceFile};
use regex_lite::Regex;

struct Expectation<'s> {
    loc: Loc,
    severity: String,
    text: &'s str,
    pattern: Option<Regex>,
    is_met: bool,
}

/// By line; `None` for a diagnostic with no place.
type Expectations<'s> = HashMap<Option<i64>, Vec<Expectation<'s>>>;

/// In `-re` text, only what stands between `{{` and `}}` is a regular expression.
fn pattern(text: &str) -> Result<Regex, regex_lite::Error> {
    let (mut pattern, mut rest) = (String::new(), text);
    while let Some((plain, (inner, after))) = rest
        .split_once("{{")
        .and_then(|(a, b)| Some((a, b.split_once("}}")?)))
    {
        pattern += &format!("{}({inner})", regex_lite::escape(plain));
        rest = after;
    }
    Regex::new(&(pattern + &regex_lite::escape(rest)))
}

fn read<'s>(
    context: &Context,
    source: SourceFile<'s>,
    part: Range<usize>,
    errors: &mut Vec<Diagnostic>,
) -> Expectations<'s> {
    let syntax = r"expected-(error|note|remark|warning)(-re)? *(?:@([+-][0-9]+|above|below|unknown))? *\{\{(.*)\}\}\s*$";
    let syntax = Regex::new(syntax).expect("the expression is valid");
    let first_line = source
        .loc(part.start)
        .place(context)
        .map_or(1, |place| i64::from(place.line));
    let (mut all, mut waiting, mut above, mut offset) =
        (Expectations::new(), Vec::new(), None, part.start);
    for (number, line) in (first_line..).zip(source.text()[part].split_inclusive('\n')) {
        offset += line.len();
        let Some(found) = line
            .contains("expected-")
            .then(|| syntax.captures(line))
            .flatten()
        else {
            if !waiting.is_empty() {
                all.entry(Some(number)).or_default().append(&mut waiting);
            }
            above = Some(number);
            continue;
        };
        let loc = source.loc(offset - line.len() + found.get(0).map_or(0, |whole| whole.start()));
        let text = found.get(4).map_or("", |text| text.as_str());
        let pattern = found.get(2).and_then(|_| {
            let invalid = |error| {
                errors.push(Diagnostic::error(
                    loc,
                    format_args!("invalid regex: {error}"),
                ))
            };
            pattern(text).map_err(invalid).ok()
        });
        let expectation = Expectation {
            loc,
            severity: found[1].to_owned(),
            text,
            pattern,
            is_met: false,
        };
        let line = match found.get(3).map(|designator| designator.as_str()) {
            None => Some(number),
            Some("unknown") => None,
            Some("above") => above.or(Some(0)),
            Some("below") => {
                waiting.push(expectation);
                continue;
            }
            Some(distance) => Some(
                distance
                    .parse()
                    .map_or(0, |distance| number.saturating_add(distance)),
            ),
        };
        all.entry(line).or_default().push(expectation);
    }
    all.entry(Some(0)).or_default().append(&mut waiting);
    all
}

/// An error for each expectation that nothing met and, if `strict`, each diagnostic that nothing
/// expected. Notes may be expected, and need not be.
pub(crate) fn mismatches(
    context: &Context,
    source: SourceFile<'_>,
    part: Range<usize>,
    diagnostics: &[Diagnostic],
    strict: bool,
) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    let mut expected = read(context, source, part, &mut errors);
    for main in diagnostics.iter().flat_map(Diagnostic::iter) {
        for diagnostic in std::iter::once(main).chain(main.notes()) {
            let place = diagnostic
                .loc()
                .place(context)
                .or(main.loc().place(context));
            let (severity, message) = (diagnostic.severity(), diagnostic.message());
            let mut is_expected = false;
            for expectation in expected
                .entry(place.map(|place| place.line.into()))
                .or_default()
            {
                let pattern = expectation.pattern.as_ref();
                let fits = pattern.map_or(message.contains(expectation.text), |pattern| {
                    pattern.is_match(message)
                });
                if fits && expectation.severity == severity.to_string() {
                    (expectation.is_met, is_expected) = (true, true);
                }
            }
            if strict && !is_expected && !matches!(severity, Severity::Note | Severity::Help) {
                errors.push(Diagnostic::error(
                    diagnostic.loc(),
                    format_args!("unexpected {severity}: {message}"),
                ));
            }
        }
    }
    let mut unmet: Vec<Expectation<'_>> = expected
        .into_values()
        .flatten()
        .filter(|e| !e.is_met)
        .collect();
    unmet.sort_by_key(|expectation| expectation.loc.place(context).map(|place| place.line));
    errors.extend(unmet.iter().map(
        |Expectation {
             loc,
             severity,
             text,
             ..
         }| {
            Diagnostic::error(
                *loc,
                format_args!("expected {severity} \"{text}\" was not produced"),
            )
        },
    ));
    errors
}
