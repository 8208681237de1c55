//! The `plotline` command, with the shipped model.
#![cfg(feature = "cli")]

mod support;

use plotline::{Analysis, Verdict};
use serde_json::{Value, json};
use support::plotline;
use tempfile::NamedTempFile;

const PLOT: &str = "The elites planned the pandemic to enslave us all, and the media are paid to hide it.";
const RECIPE: &str = "Bate los huevos con el azúcar y hornea veinte minutos.";

fn file(contents: impl AsRef<[u8]>) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, contents).unwrap();
    file
}

fn path(file: &NamedTempFile) -> &str {
    file.path().to_str().unwrap()
}

fn analyses(arguments: &[&str], input: &str) -> Vec<Analysis> {
    let output = plotline(&[&["analyse", "--format", "jsonl"], arguments].concat(), input.as_bytes());
    assert_eq!(output.code, Some(0), "{}", output.stderr);
    output.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn text_standard_input_and_pan_files_give_the_same_result() {
    let from_option = analyses(&["--text", PLOT], "");
    assert_eq!(from_option[0].verdict, Verdict::Conspiracy);
    assert_eq!(analyses(&[], PLOT), from_option);
    let list =
        file(json!([{ "id": "1", "text": PLOT }, { "id": 9, "text": RECIPE }, { "id": 10, "text": "🔥" }]).to_string());
    let from_file = analyses(&[path(&list)], "");
    assert_eq!(from_file[0], from_option[0]);
    let rest: Vec<_> = from_file[1..].iter().map(|analysis| (&*analysis.id, analysis.verdict)).collect();
    assert_eq!(rest, [("9", Verdict::Neither), ("10", Verdict::Neither)]);
    let ids: Vec<_> = analyses(&["--text", RECIPE, path(&list)], "").into_iter().map(|analysis| analysis.id).collect();
    assert_eq!(ids, ["1/1", "2/1", "2/9", "2/10"]);
}

#[test]
fn pan_output_has_two_classes_and_scores_as_the_model_does() {
    let agent = json!([{ "category": "AGENT", "start_char": 0, "end_char": 10 }]);
    let gold = file(
        json!([
            { "id": "1", "text": PLOT, "category": "CONSPIRACY", "annotations": agent },
            { "id": "2", "text": RECIPE, "category": "CRITICAL", "annotations": [] },
        ])
        .to_string(),
    );
    let predictions = plotline(&["analyse", "--format", "pan", path(&gold)], b"").stdout;
    let records: Value = serde_json::from_str(&predictions).unwrap();
    assert!(["CONSPIRACY", "CRITICAL"].contains(&records[1]["category"].as_str().unwrap()));
    let predictions = file(predictions);
    let [direct, through_file] =
        [&[][..], &["--predictions", path(&predictions)]].map(|options| report(&gold, options));
    assert!(direct["spans"]["f1_published"]["value"].as_f64().unwrap() > 0.0);
    assert_eq!((&direct["spans"], &direct["two_class"]), (&through_file["spans"], &through_file["two_class"]));
}

fn report(gold: &NamedTempFile, options: &[&str]) -> Value {
    let output = plotline(&[&["evaluate", "--json", path(gold)], options].concat(), b"");
    let reports: serde_json::Map<String, Value> = serde_json::from_str(&output.stdout).unwrap();
    reports.into_values().next().unwrap()
}

#[test]
fn evaluate_gives_the_figures_worked_out_by_hand() {
    let record = |id: u8, category: &str, spans: &[(usize, usize)]| {
        let spans: Vec<_> = spans
            .iter()
            .map(|(start, end)| json!({ "category": "VICTIM", "start_char": start, "end_char": end }))
            .collect();
        json!({ "id": id, "text": "x".repeat(30), "category": category, "annotations": spans })
    };
    let gold = file(
        json!([record(1, "CONSPIRACY", &[(0, 19)]), record(2, "CRITICAL", &[]), record(3, "CRITICAL", &[])])
            .to_string(),
    );
    let predicted = file(
        json!([record(3, "CRITICAL", &[]), record(2, "CONSPIRACY", &[(3, 5)]), record(1, "CONSPIRACY", &[(0, 9)])])
            .to_string(),
    );
    let report = report(&gold, &["--predictions", path(&predicted)]);
    for (figure, expected) in [
        ("/two_class/mcc/value", 0.5),
        ("/two_class/f1_macro", 2.0 / 3.0),
        ("/spans/f1_published/value", 0.5 / 6.0),
        ("/spans/f1_leaderboard/value", 2.0 / 3.0 / 6.0),
    ] {
        assert!((report.pointer(figure).unwrap().as_f64().unwrap() - expected).abs() < 1e-9, "{figure}");
    }
}

#[test]
fn bad_input_fails_with_its_cause_and_no_output() {
    let cut_model = file(&plotline::SHIPPED_MODEL[..5000]);
    let gold = file(r#"[{"id": 1, "text": "a", "category": "CRITICAL"}]"#);
    let other = file(r#"[{"id": 2, "category": "CRITICAL"}]"#);
    for (arguments, input, code, cause) in [
        (&["analyse"][..], &*"é".repeat(100_001), 3, "100001 characters, and the limit is 100000"),
        (&["analyse"], " \n", 3, "no message with any text"),
        (&["analyse", "--text", "a", "--out", "a.xlsx"], "", 1, "say which --format"),
        (&["analyse", "missing.json"], "", 1, "missing.json"),
        (&["analyse", "--text", "a", "--model", path(&cut_model)], "", 1, "cut short"),
        (&["analyse", "--text", "a", "--model", path(&gold)], "", 1, "not a Plotline model file"),
        (&["evaluate", path(&gold), "--predictions", path(&other)], "", 1, "no prediction has id \"1\""),
    ] {
        let output = plotline(arguments, input.as_bytes());
        assert!(
            output.code == Some(code) && output.stdout.is_empty() && output.stderr.contains(cause),
            "{}",
            output.stderr
        );
    }
}

#[test]
fn messages_cannot_drive_a_terminal_or_a_spreadsheet() {
    let message = format!("=HYPERLINK(\"x\") \u{1b}[2J{PLOT}");
    let [table, csv] =
        ["table", "csv"].map(|format| plotline(&["analyse", "--format", format], message.as_bytes()).stdout);
    assert!(table.contains("[2J") && !table.contains('\u{1b}') && !csv.contains('\u{1b}'));
    assert!(csv.contains(",\"'=HYPERLINK(\"\"x\"\") "), "{csv}");
}

#[test]
fn out_takes_its_format_from_its_ending_and_never_harms_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let [input, report] =
        ["chat.txt", "report.html"].map(|name| folder.path().join(name).to_str().unwrap().to_string());
    let chat = format!("3/14/21, 18:05 - +34 600 000 000: <script>{PLOT}\n3/15/21, 18:06 - Ana: <Media omitted>\n");
    std::fs::write(&input, &chat).unwrap();
    let output = plotline(&["analyse", &input, "--out", &report], b"");
    assert!(output.stdout.is_empty() && output.stderr.contains("attachments and deleted messages skipped: 1"));
    let html = std::fs::read_to_string(&report).unwrap();
    assert!(
        html.contains("&lt;script&gt;") && html.contains("2021-03-14") && html.contains(&analyses(&[], PLOT)[0].model)
    );
    assert!(!html.contains("<script") && !html.contains("600 000"));
    assert_eq!(analyses(&[&input, "--senders"], "")[0].sender.as_deref(), Some("+34 600 000 000"));

    let same_input = format!("{}/./chat.txt", folder.path().display());
    assert!(plotline(&["analyse", &input, "--out", &same_input], b"").stderr.contains("is also an input"));
    assert_eq!(plotline(&["analyse", "--out", &report], b"[{").code, Some(3));
    assert_eq!([&input, &report].map(|path| std::fs::read_to_string(path).unwrap()), [chat, html]);
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_plotline"));
    let output = command.args(["analyse", "--text", PLOT]).stdout(writer).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}
