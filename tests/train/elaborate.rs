//! `train elaborate` against a local mock of a chat API.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::support::{Outcome, run};
use crate::workshop::Workshop;

struct Mock {
    url: String,
    /// The head and the body of each request.
    requests: Arc<Mutex<Vec<(String, Value)>>>,
}

impl Mock {
    /// `answer` takes a request's number, from zero, and gives a status and a body.
    fn new(answer: impl Fn(usize) -> (u16, String) + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self { url: format!("http://{}/v1", listener.local_addr().unwrap()), requests: Arc::default() };
        let requests = mock.requests.clone();
        std::thread::spawn(move || {
            for (number, stream) in listener.incoming().enumerate() {
                let mut stream = BufReader::new(stream.unwrap());
                let lines = stream.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
                let head = Vec::from_iter(lines).join("\n").to_lowercase();
                let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
                let body = serde_json::from_reader(stream.by_ref().take(length.parse().unwrap())).unwrap();
                requests.lock().unwrap().push((head, body));
                let (status, body) = answer(number);
                let head = format!("HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-length: {}\r\n", body.len());
                write!(stream.get_mut(), "{head}\r\n{body}").unwrap();
            }
        });
        mock
    }

    fn elaborate(&self, workshop: &Workshop, out: &str, limit: &str) -> Outcome {
        let mut command = workshop.bare(&["elaborate", "corpus.json", "--model", "mock", "--url", &self.url]);
        command.env("PLOTLINE_API_KEY", "ours").env("OPENAI_API_KEY", "theirs");
        run(command.args(["--out", out, "--limit", limit]), b"")
    }

    fn count(&self) -> usize {
        self.requests.lock().unwrap().len()
    }
}

fn reply(content: impl Into<Value>) -> (u16, String) {
    (200, json!({ "choices": [{ "message": { "role": "assistant", "content": content.into() } }] }).to_string())
}

/// Each saved record's id, intent and style.
fn saved(workshop: &Workshop) -> Vec<String> {
    let summary = |line: &str| {
        let record: Value = serde_json::from_str(line).unwrap();
        ["id", "intent", "argument_style"].map(|field| record[field].as_str().unwrap()).join(" ")
    };
    workshop.read("out.jsonl").lines().map(summary).collect()
}

#[test]
fn it_asks_twice_a_text_without_the_label_and_never_asks_again() {
    let (workshop, mock) = (Workshop::new(), Mock::new(|number| reply(format!(" r{number}\n"))));
    for limit in ["1", "2", "2"] {
        assert_eq!(mock.elaborate(&workshop, "out.jsonl", limit).code, Some(0));
    }
    assert_eq!((saved(&workshop), mock.count()), (vec!["0 r0 r1".into(), "1 r2 r3".into()], 4));
    let (head, body) = &mock.requests.lock().unwrap()[0];
    assert!(head.starts_with("post /v1/chat/completions ") && head.contains("bearer ours") && !head.contains("theirs"));
    let prompt = body["messages"][0]["content"].as_str().unwrap().to_lowercase();
    assert!(body["model"] == "mock" && prompt.contains("secretly plot") && !prompt.contains("conspira"), "{body}");
}

#[test]
fn a_busy_server_is_asked_again_and_empty_or_refused_texts_wait_for_the_next_run() {
    let workshop = Workshop::new();
    let mock = Mock::new(|number| match number {
        0 => (503, "loading".into()),
        3 => reply(" "),
        4 => reply(Value::Null),
        5 => (400, "too long".into()),
        _ => reply(format!("r{number}")),
    });
    let outcome = mock.elaborate(&workshop, "out.jsonl", "5");
    assert!(outcome.code == Some(1) && outcome.stderr.contains("without an elaboration: 3"), "{}", outcome.stderr);
    assert_eq!(saved(&workshop), ["0 r1 r2", "4 r6 r7"]);
    assert_eq!(mock.elaborate(&workshop, "out.jsonl", "5").code, Some(0));
    assert_eq!(saved(&workshop), ["0 r1 r2", "1 r8 r9", "2 r10 r11", "3 r12 r13", "4 r6 r7"]);
}

#[test]
fn a_fault_of_the_settings_stops_it_at_once_and_keeps_what_was_done() {
    for (status, body, message) in
        [(401, "bad \u{1b}[2Jkey", r#"status 401: "bad \u{1b}[2Jkey""#), (200, "<html>", "not a chat completion")]
    {
        let workshop = Workshop::new();
        let mock = Mock::new(move |number| if number < 2 { reply("r") } else { (status, body.into()) });
        let outcome = mock.elaborate(&workshop, "out.jsonl", "50");
        assert!(outcome.code == Some(1) && outcome.stderr.contains(message), "{}", outcome.stderr);
        assert_eq!((saved(&workshop), mock.count()), (vec!["0 r r".into()], 3));
    }
    let mock = Mock::new(|_| (400, "no such model".into()));
    assert!(mock.elaborate(&Workshop::new(), "out.jsonl", "50").code == Some(1) && mock.count() == 6);
}

#[test]
fn it_overwrites_nothing_but_its_own_output() {
    let (workshop, mock) = (Workshop::new(), Mock::new(|_| reply("r")));
    workshop.write("notes.txt", "mine");
    for out in ["corpus.json", "notes.txt"] {
        let before = workshop.read(out);
        assert_eq!(mock.elaborate(&workshop, out, "1").code, Some(1));
        assert_eq!((workshop.read(out), mock.count()), (before, 0));
    }
}
