//! Each format as people really save it, and each way in which a file can be bad.

use std::io::{Cursor, Write};

use proptest::prelude::*;

use super::*;
use crate::testing::check;

const FIRST: &str = "El año pasado, según dicen; \"nadie\" avisó";
const SECOND: &str = "two lines\nof plain text";

/// Each message as `id|date|text`.
fn listed(name: &str, file: impl AsRef<[u8]>, options: &Options) -> Result<Vec<String>, ImportError> {
    let line = |message: Message| format!("{}|{}|{}", message.id, message.date.unwrap_or_default(), message.text);
    Ok(read(name, file.as_ref(), options)?.messages.into_iter().map(line).collect())
}

fn list(name: &str, file: impl AsRef<[u8]>) -> Vec<String> {
    listed(name, file, &Options::default()).unwrap()
}

fn skipped(name: &str, file: &str) -> Vec<(Skipped, usize)> {
    read(name, file.as_bytes(), &Options::default()).unwrap().skipped.into_iter().collect()
}

fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(contents.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn table(separator: char, header: [&str; 3], dates: [&str; 2]) -> String {
    let rows = [
        header.map(String::from),
        [dates[0].into(), "Ana".into(), format!("\"{}\"", FIRST.replace('"', "\"\""))],
        [dates[1].into(), "Bo".into(), format!("\"{SECOND}\"")],
    ];
    rows.map(|row| row.join(&separator.to_string()) + "\r\n").concat()
}

#[test]
fn tables_as_people_save_them_read_like_a_clean_one() {
    let expected = [format!("1|2021-03-14|{FIRST}"), format!("2|2021-04-02|{SECOND}")];
    let clean = table(',', ["date", "from", "text"], ["2021-03-14", "2021-04-02T10:00:00Z"]);
    let spanish = table(';', ["Fecha", "Autor", " MENSAJE "], ["14/03/2021 18:05", "2/4/21"]);
    let utf16 = |text: String| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    for (name, file) in [
        ("a.csv", clean.clone().into_bytes()),
        ("-", clean.clone().into_bytes()),
        ("a.csv", table(';', ["date", "from", "text"], ["44269", "44288,75"]).into_bytes()),
        ("a.CSV", format!("\u{feff}Messages, March\n\n{clean},,\n\n").into_bytes()),
        ("a.csv", format!("sep=;\nMensajes;;\n;;\n{spanish}").into_bytes()),
        ("a.csv", encoding_rs::WINDOWS_1252.encode(&spanish).0.into()),
        ("a.txt", utf16(table('\t', ["Date", "User", "Tweet"], ["3/14/2021", "4/2/2021"]))),
        (
            "a.tsv",
            table('\t', ["date", "who", "what they wrote"], ["14 de marzo de 2021", "Fri Apr 02 10:11:12 +0000 2021"])
                .into(),
        ),
    ] {
        assert_eq!(list(name, &file), expected, "{}", String::from_utf8_lossy(&file));
    }
    assert_eq!(
        skipped("a.csv", &format!("Title\n{clean}2021-05-05,Cy,\n")),
        [(Skipped::NoText, 1), (Skipped::Heading, 1)]
    );
}

#[test]
fn one_column_keeps_its_commas_and_a_file_with_no_header_keeps_its_first_row() {
    let expected = ["1||Well, it rained all day", "2||Yes, and all night too"];
    for header in ["text\n", ""] {
        assert_eq!(list("a.csv", format!("{header}Well, it rained all day\nYes, and all night too")), expected);
    }
    assert_eq!(
        list("a.csv", "7;it rained all day\n8;and all night too"),
        ["1||it rained all day", "2||and all night too"]
    );
}

#[test]
fn misleading_names_and_cells_do_not_choose_the_column_or_the_header() {
    for (file, expected) in [
        (
            "Remitente;Respuesta\nUna Dos Tres;Nos mienten\nCuatro Cinco Seis;No creo",
            &["1||Nos mienten", "2||No creo"][..],
        ),
        (
            "id,type,caption\n1,photo,look at this one\n2,text,they all lie to us",
            &["1||look at this one", "2||they all lie to us"],
        ),
        ("id,text\n1,a\nid,text\n2,b", &["1||a", "2||b"]),
        ("Tweet,Tweet Text\nhttps://example.org/1,they all lie to us", &["1||they all lie to us"]),
        ("Marca temporal,¿Qué mensaje has recibido hoy?\n14/3/2021 9:00,uno muy raro", &["1|2021-03-14|uno muy raro"]),
        ("id\ttext\n1\t\"They lie\n2\the said \"no\" twice", &["1||\"They lie", "2||he said \"no\" twice"]),
        ("Messages\nid,said\n7.0, it rained all day", &["7||it rained all day"]),
    ] {
        assert_eq!(list("a.csv", file), expected);
    }
    assert_eq!(
        list("-", "{\"sentence\": \"they lie to us\", \"spans\": [{\"text\": \"they\"}]}\n".repeat(2))[0],
        "1||they lie to us"
    );
}

#[test]
fn times_and_weekdays_are_not_taken_for_parts_of_a_date() {
    for (date, expected) in [
        ("18:05 16/02/2021", "2021-02-16"),
        ("martes 16/02/2021", "2021-02-16"),
        ("2021-02-16T23:30:00.123-05:00", "2021-02-16"),
        ("Tue, 16 Feb 2021 10:00:00 +0100", "2021-02-16"),
        ("16 feb 10:30", ""),
    ] {
        assert_eq!(list("a.csv", format!("date;text\n{date};a")), [format!("1|{expected}|a")], "{date}");
    }
}

#[test]
fn an_ios_caption_comes_before_its_placeholder() {
    let entries = [
        "mira\nesto \u{200e}imagen omitida",
        "y esto \u{200e}<attached: 1-PHOTO.jpg>",
        "a.pdf • \u{200e}2 pages \u{200e}document omitted",
    ];
    let chat = entries.map(|entry| format!("\u{200e}[14/3/21, 18:05:10] Ana: {entry}\n")).concat();
    assert_eq!(list("_chat.txt", chat), ["1|2021-03-14|mira\nesto", "2|2021-03-14|y esto"]);
}

#[test]
fn an_unclear_column_is_asked_for() {
    let file = "id,headline,story\n7,the first short headline,the first longer story";
    let with = |column: &str| listed("a.csv", file, &Options { column: Some(column.into()), ..Options::default() });
    assert_eq!(
        listed("a.csv", file, &Options::default()),
        Err(ImportError::ChooseColumn(vec!["headline".into(), "story".into()]))
    );
    assert_eq!(with("Story").unwrap(), ["7||the first longer story"]);
    assert_eq!(with("2").unwrap(), ["7||the first short headline"]);
    std::assert_matches!(with("body"), Err(ImportError::ChooseColumn(names)) if names.len() == 3);
}

#[test]
fn ambiguous_dates_are_left_out_until_the_order_is_given() {
    let file = "date,text\n01/02/2024,a\n03/03/2024,b\nsoon,c";
    assert_eq!(list("a.csv", file), ["1||a", "2|2024-03-03|b", "3||c"]);
    assert_eq!(skipped("a.csv", file), [(Skipped::UnreadableDate, 1), (Skipped::AmbiguousDate, 1)]);
    let options = Options { dates: Some(DateOrder::MonthFirst), ..Options::default() };
    assert_eq!(listed("a.csv", file, &options).unwrap()[0], "1|2024-01-02|a");
}

#[test]
fn a_workbook_is_read_from_its_sheet_of_messages() {
    let file = include_bytes!("../../tests/fixtures/messages.xlsx");
    assert_eq!(list("a.xlsx", file), [format!("1|2021-03-14|{FIRST}"), format!("2|2021-04-02|{SECOND}")]);
    assert_eq!(read("a.xlsx", file, &Options::default()).unwrap().skipped[&Skipped::OtherSheet], 1);
}

#[test]
fn whatsapp_reads_alike_from_every_phone() {
    for (stamp, placeholder) in [
        ("3/14/21, 18:05 - ", "<Media omitted>"),
        ("\u{200e}[3/14/21, 6:05:09\u{202f}PM] ", "\u{200e}image omitted"),
        ("14/3/2021 6:05\u{a0}p.\u{a0}m. - ", "<Multimedia omitido>"),
        ("[\u{200e}14.03.21 18:05:09] ", "\u{200e}<adjunto: 0001-PHOTO.jpg>"),
        ("14/3/21, 6:05 de la tarde - ", "<Multimedia omitido>"),
        ("[18:05, 14/3/2021] ", "<Media omitted>"),
        ("2021-03-14, 18:05 - ", "IMG-1.jpg (archivo adjunto)"),
    ] {
        let entries = [
            "Group: \u{200e}Messages and calls are end-to-end encrypted.",
            "Ana changed the subject to \"Plan: B\"",
            "+34 600 00 00 00: note: one\r\n\r\ntwo",
            &format!("🙂: {placeholder}"),
            &format!("Ana: {placeholder}\r\na caption <This message was edited>"),
        ];
        let chat = entries.map(|entry| format!("{stamp}{entry}\r\n")).concat();
        let expected = ["1|2021-03-14|note: one\n\ntwo", "2|2021-03-14|a caption"];
        assert_eq!(list("chat.txt", &chat), expected, "{stamp}");
        assert_eq!(list("chat.zip", zipped(&[("notes.txt", "x"), ("_chat.txt", &chat)])), expected);
        assert_eq!(skipped("chat.txt", &chat), [(Skipped::Attachment, 1), (Skipped::Notice, 2)]);
    }
}

#[test]
fn telegram_joins_formatted_text_and_keeps_senders_only_when_asked() {
    let messages = r#"[
        {"id": 1, "type": "service", "text": ""}, {"id": 2, "type": "of a future kind"},
        {"id": 3, "type": "message", "date": "2021-03-14T23:59:00", "from": "Ana", "text": ["a ", {"type": "bold", "text": "b"}]},
        {"id": 4, "type": "message", "date_unixtime": 1617357600, "from": null,
         "rich_message": {"blocks": [{"type": "paragraph", "text": "c"}, {"type": "paragraph", "text": ["d", "e"]}]}}]"#;
    let chat = format!(r#"{{"name": null, "id": 99, "messages": {messages}}}"#);
    assert_eq!(list("result.json", &chat), ["3|2021-03-14|a b", "4|2021-04-02|c\nde"]);
    assert_eq!(skipped("result.json", &chat), [(Skipped::NoText, 1), (Skipped::Notice, 1)]);
    let account = format!(r#"{{"chats": {{"list": [{chat}]}}, "left_chats": {{"list": [{chat}]}}}}"#);
    assert_eq!(list("result.json", account)[2], "2/3|2021-03-14|a b");
    let sender = |senders| {
        read("-", chat.as_bytes(), &Options { senders, ..Options::default() }).unwrap().messages[0].sender.clone()
    };
    assert_eq!([sender(false), sender(true)], [None, Some("Ana".into())]);
}

#[test]
fn json_records_and_plain_text_are_told_apart() {
    for (file, expected) in [
        ("\u{feff}[\n {\"id\": 7, \"text\": \"a\"}, {\"text\": null}, {\"Text\": \"b\"}]", &["7||a", "3||b"][..]),
        ("{\"id\": \"x\", \"text\": \"a\", \"annotations\": [{}]}\r\n\r\n{\"text\": \"b\"}\r\n", &["x||a", "2||b"]),
        (r#"{"count": 1, "data": [{"mensaje": "a"}]}"#, &["1||a"]),
        (r#"["a", "b"]"#, &["1||a", "2||b"]),
        ("[BREAKING] one, two\nthree, four", &["1||[BREAKING] one, two\nthree, four"]),
    ] {
        assert_eq!(list("-", file), expected);
    }
    assert_eq!(
        listed("a.txt", "a\r\n\r\nb", &Options { lines: true, ..Options::default() }).unwrap(),
        ["1||a", "2||b"]
    );
}

#[test]
fn bad_files_get_their_cause_and_place() {
    let mut overstated = zipped(&[("_chat.txt", "a")]);
    let directory = overstated.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    overstated[directory + 27] = 0x7f;
    for (name, file, expected) in [
        ("a.txt", b" \n".to_vec(), "no message with any text"),
        ("a.csv", b"id,text\n".to_vec(), "no message with any text"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0".to_vec(), "not a text file"),
        ("a.pdf", b"%PDF-1.4".to_vec(), "none of them"),
        ("a.docx", zipped(&[("word/document.xml", "")]), "none of them"),
        ("a.zip", zipped(&[("a.txt", "a"), ("b.txt", "b")]), "2 text files"),
        ("a.zip", zipped(&[("a.txt", "a")])[..40].to_vec(), "damaged"),
        ("a.zip", overstated, "over the limit of 512 MB"),
        ("a.json", b"{\"messages\": [\n{\"type\": \"message\",\n}]}".to_vec(), "line 3"),
        ("a.json", "[".repeat(500).into_bytes(), "recursion limit"),
        ("a.csv", b"id,text\n1,ok\n2,\"never closed\n3,lost".to_vec(), "at line 3 do not match"),
        ("a.csv", b"id,text\r\n1,ok\r\n\r\n2,cut, in two".to_vec(), "row 4 has more cells"),
        ("a.csv", b"id,text\n1,\"one\n2,he said \"no\" to it\n3,x".to_vec(), "at line 2 do not match"),
        ("a.txt", b"la vacunaci\xc3\xb3n y el a\xc3\xb1o\ncortado \xf0\x9f".to_vec(), "mixes encodings (see line 1)"),
        ("a.txt", "é".repeat(100_001).into_bytes(), "100001 characters"),
    ] {
        let message = listed(name, file, &Options::default()).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn no_damage_to_a_file_makes_a_reader_panic_or_return_a_blank_message() {
    let chat = "3/14/21, 18:05 - Ana: él\n[14.3.21 1:05 p. m.] Bo: <Media omitted>\n";
    let files = vec![
        ("a.csv", table(';', ["fecha", "de", "texto"], ["14 mar 21", "20210402"]).into_bytes()),
        ("a.txt", chat.into()),
        ("a.zip", zipped(&[("_chat.txt", chat)])),
        ("a.json", br#"{"messages": [{"type": "message", "date": "1", "text": ["a", {"text": "b"}]}]}"#.to_vec()),
        ("a.xlsx", include_bytes!("../../tests/fixtures/messages.xlsx").to_vec()),
    ];
    let edits = proptest::collection::vec(
        (any::<prop::sample::Index>(), prop::sample::select(b"\"\n;,:[{9 \xc3".to_vec())),
        1..6,
    );
    check((prop::sample::select(files), edits), |((name, mut file), edits)| {
        for (place, byte) in edits {
            *place.get_mut(&mut file) = byte;
        }
        let messages = read(name, &file, &Options::default()).map(|imported| imported.messages).unwrap_or_default();
        prop_assert!(messages.iter().all(|message| !message.text.trim().is_empty() && !message.id.is_empty()));
        Ok(())
    });
}
