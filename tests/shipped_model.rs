//! What the shipped weights must do, and that the documents describe those weights.
#![cfg(feature = "cli")]

use std::path::Path;
use std::sync::LazyLock;

use futures_lite::future::block_on;
use plotline::corpus::read_labelled;
use plotline::exercise::ExerciseSet;
use plotline::model::Model;
use plotline::score::{Prediction, Report};
use plotline::{Analyser, Analysis, Language, Role, Verdict};
use serde_json::Value;

static ANALYSER: LazyLock<Analyser> =
    LazyLock::new(|| Analyser::on_cpu(Model::from_bytes(plotline::SHIPPED_MODEL).unwrap()));

const PLOT: &str = "The drug companies don't want you to know it, but they planned COVID-19 with the government to \
                    control us. Millions of children are dying, and the media hide it. https://t.me/x";
const ORDINARY: [&str; 6] = [
    "The valley was first settled by shepherds, who built low stone houses along the river.",
    "Its market is held on Thursdays, and sells cheese, honey and wool.",
    "A railway reached the town in 1887, which brought summer visitors from the coast.",
    "The church has a painted ceiling that was restored after the war.",
    "Walkers can follow a marked path to the lake in about two hours.",
    "Winters are long, and snow often lies on the upper fields until April.",
];

fn analyse(message: &str) -> Analysis {
    ANALYSER.analyse_blocking(message).unwrap()
}

fn exercises() -> Vec<ExerciseSet> {
    [include_str!("../www/exercises/en.json"), include_str!("../www/exercises/es.json")]
        .map(|json| ExerciseSet::from_json(json).unwrap())
        .into()
}

fn scores() -> Value {
    serde_json::from_str(include_str!("../models/scores.json")).unwrap()
}

#[test]
fn the_first_things_that_people_try() {
    for (message, expected) in [
        ("No, Bill Gates is not putting microchips in vaccines; that has been debunked", Verdict::Neither),
        ("the moon landing was staged by NASA and they have been hiding it", Verdict::Conspiracy),
        ("Mix the flour with two eggs and bake for thirty minutes.", Verdict::Neither),
        ("El gobierno ha gestionado fatal la sanidad y las listas de espera son una vergüenza.", Verdict::Critical),
        (
            "Le gouvernement nous cache la vérité depuis des années et les journaux se taisent.",
            Verdict::UnsupportedLanguage,
        ),
    ] {
        let analysis = analyse(message);
        assert_eq!(analysis.verdict, expected, "{message}");
        assert!(expected.is_oppositional() || analysis.spans.is_empty());
    }
}

#[test]
fn one_added_sentence_makes_a_conspiracy_story_only_if_it_alleges_a_plot() {
    let complaint = "The council closed our library without asking anyone. It is a disgraceful decision.";
    for (sentence, expected) in [
        ("It is all part of their secret plan to keep us ignorant and obedient.", Verdict::Conspiracy),
        ("It is all down to their bad planning, and they should apologise to us.", Verdict::Critical),
    ] {
        assert_eq!(analyse(&format!("{complaint} {sentence}")).verdict, expected, "{sentence}");
    }
}

#[test]
fn only_clearly_foreign_messages_are_refused() {
    for (message, expected) in [
        ("The council closed the library without asking anyone who uses it.", Language::English),
        ("El ayuntamiento cerró la biblioteca sin preguntar a los vecinos.", Language::Spanish),
        ("Die Regierung verschweigt uns seit Jahren die Wahrheit und die Zeitungen schweigen.", Language::Other),
        ("Il governo ci nasconde la verità da anni e i giornali non dicono niente.", Language::Other),
        ("Eles não querem que você saiba a verdade, e os jornais estão todos comprados.", Language::Other),
        ("Правительство скрывает правду https://example.org/some/long/link/in/latin", Language::Other),
        ("政府隐瞒了真相", Language::Other),
    ] {
        assert_eq!(analyse(message).language, expected, "{message}");
    }
    for message in [
        "ok",
        "Digital ID is a secret scheme to enslave us. Llámame conspiranoico, pero cada crisis la programa el Nuevo Orden Mundial.",
        "jajaja vale",
        "12345",
        "World leaders meet in Geneva on Monday.",
        "Davos: billionaires lecturing nurses about sacrifice. Spare me.",
        "bro no manches, they are hiding la verdad otra vez",
    ] {
        assert_ne!(analyse(message).verdict, Verdict::UnsupportedLanguage, "{message}");
    }
}

#[test]
fn spacing_emoji_and_accents_change_no_score_and_shift_no_span() {
    let typed = analyse(PLOT);
    assert!(typed.spans.iter().any(|span| span.role == Role::Agent && span.text.contains("drug companies")));
    let spaced = PLOT.replace("don't", "do n't").replace('-', " - ").replace("://", " :// ").replace('.', " . ");
    let decorated = format!("👨‍👩‍👧 {}", PLOT.replace(". ", ". 🔥\r\n\r\n").replace('\'', "’"));
    for message in [spaced, decorated] {
        let analysis = analyse(&message);
        assert_eq!((analysis.probabilities, analysis.spans.len()), (typed.probabilities, typed.spans.len()));
        for (span, original) in analysis.spans.iter().zip(&typed.spans) {
            assert_eq!(message.chars().take(span.end).skip(span.start).collect::<String>(), span.text);
            let letters = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).collect::<String>();
            assert_eq!(letters(&span.text), letters(&original.text));
        }
    }
    assert_eq!(analyse("La élite lo planeó").probabilities, analyse("La e\u{301}lite lo planeo\u{301}").probabilities);
}

#[test]
fn a_plot_is_found_anywhere_in_a_long_text_that_is_otherwise_neither() {
    let sentences: Vec<&str> = (0..120).map(|index| ORDINARY[(index * 5 + index / 6) % 6]).collect();
    assert_eq!(analyse(&sentences.join(" ")).verdict, Verdict::Neither);
    for at in [0, 47, 120] {
        let before = sentences[..at].join(" ");
        let analysis = analyse(&format!("{before}\n{PLOT}\n{}", sentences[at..].join(" ")));
        assert_eq!(analysis.verdict, Verdict::Conspiracy, "after sentence {at}");
        assert!(analysis.spans.iter().any(|span| (before.len()..before.len() + PLOT.len()).contains(&span.start)));
    }
}

#[test]
fn removing_the_top_sentence_moves_the_score_more_than_removing_another() {
    let (mut top, mut others) = (Vec::new(), Vec::new());
    for exercise in exercises().iter().flat_map(|set| &set.exercises) {
        let mut explanation = block_on(ANALYSER.explain(&exercise.text)).unwrap();
        explanation.parts.sort_by(|a, b| b.push.total_cmp(&a.push));
        let before = analyse(&exercise.text).probabilities.of(explanation.verdict);
        for (rank, part) in explanation.parts.iter().enumerate() {
            let rest: String =
                exercise.text.chars().take(part.start).chain(exercise.text.chars().skip(part.end)).collect();
            if rank == 0 { &mut top } else { &mut others }
                .push(before - analyse(&rest).probabilities.of(explanation.verdict));
        }
    }
    let mean = |falls: &[f32]| falls.iter().sum::<f32>() / falls.len() as f32;
    assert!(top.len() > 20 && mean(&top) > mean(&others) + 0.1, "{} against {}", mean(&top), mean(&others));
}

#[test]
fn exercises_are_plenty_and_none_was_trained_on() {
    let files =
        ["train", "edits"].into_iter().flat_map(|folder| Path::new("data/written").join(folder).read_dir().unwrap());
    let written: Vec<_> = files.flat_map(|file| read_labelled(&file.unwrap().path()).unwrap()).collect();
    assert!(written.len() >= 2000);
    for set in exercises() {
        assert!(set.exercises.len() >= 12);
        assert!(set.exercises.iter().all(|exercise| written.iter().all(|record| record.text != exercise.text)));
    }
}

#[test]
fn the_saved_scores_are_those_of_the_shipped_weights() {
    let gold = read_labelled(Path::new("data/written/test/held-out-topics.jsonl")).unwrap();
    let predictions: Vec<Prediction> =
        gold.iter().map(|record| block_on(ANALYSER.read(&record.text)).unwrap().into()).collect();
    let measured = Report::new(&gold, &predictions).spans.unwrap().f1_published.value;
    let saved = scores()["held-out-topics.jsonl"]["spans"]["f1_published"]["value"].as_f64().unwrap();
    assert!((measured - saved).abs() < 1e-6, "run `make scores`");
}

#[test]
fn the_model_card_quotes_the_saved_scores() {
    let (card, scores) = (include_str!("../models/README.md"), scores());
    for file in ["test_en.json", "test_es.json"] {
        for figure in
            ["/two_class/mcc", "/spans/f1_published", "/spans/f1_leaderboard", "/confidence/calibration_error"]
        {
            let [value, low, high] =
                ["value", "low", "high"].map(|part| scores[file].pointer(figure).unwrap()[part].as_f64().unwrap());
            let quoted = format!("{value:.3} ({low:.3}–{high:.3})");
            assert!(card.contains(&quoted), "{file} {figure} is {quoted}");
        }
    }
}
