//! `tersely fit`, end to end.

use std::process::Stdio;

use crate::common::{BASE, Desk};

const FIT_BASE: &str = "fit base.csv --text text --id id --topics 2 --out out";

#[test]
fn the_sample_gives_its_themes() {
    let desk = Desk::new();
    let summary = desk.json("fit support.csv --text text --label theme --topics 8 --out out");
    assert!(summary["scores"]["nmi"].as_f64().unwrap() > 0.7, "{summary}");
    assert!(summary["seconds"]["graph"].is_f64());
    assert_eq!(desk.column("out/topics.csv", "topic"), ["0", "1", "2", "3", "4", "5", "6", "7"]);
    assert_eq!(desk.column("out/assignments.csv", "text"), desk.column("support.csv", "text"));

    let scored = desk.read("out/assignments.csv");
    desk.run("fit support.csv --text text --topics 8 --out out");
    assert_eq!(desk.read("out/assignments.csv"), scored, "labels must not reach the fit");
}

#[test]
fn empty_rows_keep_their_ids_and_get_one_warning() {
    let desk = Desk::new();
    desk.write(
        "base.csv",
        BASE.replace("\nb,", "\nx,the of and\nb,").replace("\nd,", "\ny,!!!\nd,"),
    );
    let (_, warnings) = desk.run(FIT_BASE);
    assert_eq!(desk.column("out/assignments.csv", "id").concat(), "axbcydef");
    assert_eq!(
        desk.column("out/assignments.csv", "status").join(" "),
        "ok empty ok ok empty ok ok ok"
    );
    assert!(desk.read("out/assignments.csv").contains("\n2,x,,,,empty,the of and,,,,,\n"));
    assert!(warnings.lines().count() == 1 && warnings.contains("2 empty"), "{warnings}");
}

#[test]
fn the_thread_count_changes_no_byte() {
    let desk = Desk::new();
    for input in [
        "support.csv --topics 8",
        "base.csv --topics 2",
        "support.csv --topics 8 --batch-size 200 --passes 3",
    ] {
        let outputs = [1, 2, 7].map(|threads| {
            desk.run(&format!("fit {input} --text text --threads {threads} --out out"));
            let names = desk.list("out");
            names
                .iter()
                .map(|name| std::fs::read(desk.path("out").join(name)).unwrap())
                .collect::<Vec<_>>()
        });
        assert!(outputs[0] == outputs[1] && outputs[0] == outputs[2]);
    }
}

#[test]
fn standard_input_reads_like_a_file() {
    let desk = Desk::new();
    desk.run(FIT_BASE);
    desk.command("fit - --text text --id id --topics 2 --out piped")
        .write_stdin(BASE)
        .assert()
        .success();
    assert_eq!(desk.read("piped/assignments.csv"), desk.read("out/assignments.csv"));
}

#[test]
fn errors_name_the_cause_and_the_choices() {
    let desk = Desk::new();
    desk.fails("fit nowhere.csv --topics 2 --out out", 1, &["nowhere.csv"]);
    desk.fails(
        "fit base.csv --text body --topics 2 --out out",
        2,
        &["\"body\"", r#"["id", "text"]"#],
    );
    desk.fails(&format!("{FIT_BASE} --rho -1"), 2, &["--rho is -1", "from 0 to 1"]);
    desk.fails(
        &format!("{FIT_BASE} --method dmm --smoothing-steps 3"),
        2,
        &["--smoothing-steps does not apply"],
    );
    desk.fails(&format!("{FIT_BASE} --stop-words elvish"), 2, &["elvish", "de, el, en"]);
    desk.fails(
        "fit base.csv --text text --topics 7 --out out",
        2,
        &["--topics is 7", "distinct texts, 6"],
    );
    desk.write("none.csv", "id,text\n");
    desk.fails("fit none.csv --text text --topics 2 --out out", 1, &["none.csv", "no rows"]);
}

#[test]
fn nothing_is_lost() {
    let desk = Desk::new();
    desk.run(FIT_BASE);
    let (files, earlier) = (desk.list("out"), desk.read("out/assignments.csv"));
    desk.fails(
        "fit out/../out/assignments.csv --text text --topics 2 --out out",
        2,
        &["overwrite"],
    );
    desk.write("base.csv", format!("{BASE}g,\"unclosed\n"));
    desk.fails(FIT_BASE, 1, &["base.csv", "line 8"]);
    assert_eq!((desk.list("out"), desk.read("out/assignments.csv")), (files, earlier));
}

#[test]
fn text_stays_text() {
    let desk = Desk::new();
    desk.write("base.csv", format!("{BASE}-5,=1+1 printer\n@x, +login \u{1b}[2J\n"));
    desk.run(FIT_BASE);
    assert_eq!(desk.column("out/assignments.csv", "id")[6..], ["-5", "'@x"]);
    assert_eq!(
        desk.column("out/assignments.csv", "text")[6..],
        ["'=1+1 printer", "' +login \u{1b}[2J"]
    );
    desk.run(&format!("{FIT_BASE} --raw-text"));
    assert_eq!(desk.column("out/assignments.csv", "text")[6], "=1+1 printer");
    desk.fails("fit \u{1b}[2J.csv --topics 2 --out out", 1, &["\u{fffd}[2J.csv"]);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let desk = Desk::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert!(
        desk.process(FIT_BASE).stdout(writer).stderr(Stdio::null()).status().unwrap().success()
    );
    assert_eq!(desk.column("out/assignments.csv", "row").len(), 6);
}

#[test]
fn word_vectors_join_texts_that_share_no_word() {
    let desk = Desk::new();
    desk.write(
        "few.txt",
        "jam paper\npaper tray\ntray jam\nlogin reset\nreset code\ncode login\ntoner\npassword\n",
    );
    desk.write(
        "vectors.txt",
        "jam 1 0\npaper 1 0.1\ntoner 1 0.2\nlogin 0 1\nreset -0.1 1\npassword -0.2 1\n",
    );
    let summary = desk.json("fit few.txt --topics 2 --graph wmd --vectors vectors.txt --out out");
    let topics = desk.column("out/assignments.csv", "topic");
    assert!(topics[6] == topics[0] && topics[7] == topics[3] && topics[6] != topics[7]);
    assert_eq!(summary["vector_coverage"], 10.0 / 14.0);

    assert!(
        desk.run(&format!("{FIT_BASE} --vectors vectors.txt --ignore paper,toner"))
            .1
            .contains("only 43% of the words")
    );
    desk.fails(&format!("{FIT_BASE} --graph wmd"), 2, &["--vectors is needed"]);
    desk.fails(
        &format!("{FIT_BASE} --graph words --vectors vectors.txt"),
        2,
        &["--vectors does not apply"],
    );
    desk.write("vectors.txt", "jam 1 0\npaper 1 0\ntoner 1\n");
    desk.fails(&format!("{FIT_BASE} --vectors vectors.txt"), 1, &["vectors.txt", "line 3"]);
}

#[test]
fn a_fit_beyond_the_memory_allowed_says_what_it_needs() {
    let fit = "fit support.csv --text text --topics 300 --out out --max-memory";
    Desk::new().fails(
        &format!("{fit} 0.5M"),
        1,
        &["would need about", "0.5 MiB is allowed", "fewer topics"],
    );
    Desk::new().fails(&format!("{fit} 1K"), 1, &["rows alone would need more", "fit a sample"]);
    Desk::new().fails(&format!("{fit} lots"), 2, &["500M or 8G"]);
}

#[cfg(unix)]
#[test]
fn ctrl_c_while_writing_leaves_the_earlier_results() {
    let desk = Desk::new();
    desk.run(FIT_BASE);
    let (files, earlier) = (desk.list("out"), desk.read("out/assignments.csv"));
    desk.write("many.txt", "paper jam\nlogin reset\n".repeat(500_000));
    let mut child =
        desk.process("fit many.txt --topics 2 --out out").stderr(Stdio::null()).spawn().unwrap();
    while desk.list("out").len() < files.len() + 2 {
        assert!(child.try_wait().unwrap().is_none(), "it never wrote temporary files");
        std::thread::yield_now();
    }
    std::process::Command::new("sh")
        .arg("-c")
        .arg(format!("kill -INT {}", child.id()))
        .status()
        .unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!((desk.list("out"), desk.read("out/assignments.csv")), (files, earlier));
}

#[test]
fn piped_lines_keep_their_first_row_and_short_rows_get_a_warning() {
    let desk = Desk::new();
    desk.command("fit - --topics 1 --out out")
        .write_stdin("paper jam\nlogin, again\n")
        .assert()
        .success();
    assert_eq!(desk.column("out/assignments.csv", "text"), ["paper jam", "login, again"]);
    desk.write("base.csv", format!("{BASE}login locked\n"));
    assert!(desk.run(FIT_BASE).1.contains("fewer cells than the header: 1, from line 8"));
}

#[test]
fn sparse_methods_list_every_active_topic() {
    let desk = Desk::new();
    for method in ["bstc-p", "bstc-n", "stc"] {
        let summary = desk.json(&format!(
            "fit support.csv --text text --label theme --topics 8 --method {method} --out out"
        ));
        assert!(
            summary["scores"]["nmi"].as_f64().unwrap() > 0.5,
            "{method}: {}",
            summary["scores"]
        );
        let (mixes, topics) = (
            desk.column("out/assignments.csv", "mix"),
            desk.column("out/assignments.csv", "topic"),
        );
        assert!(mixes.iter().any(|mix| mix.contains(' ')));
        for (mix, topic) in mixes.iter().zip(topics).filter(|(_, topic)| !topic.is_empty()) {
            let shares: Vec<f64> = mix
                .split([' ', '='])
                .skip(1)
                .step_by(2)
                .map(|share| share.parse().unwrap())
                .collect();
            assert!(
                mix.starts_with(&format!("{topic}="))
                    && (shares.iter().sum::<f64>() - 1.0).abs() < 1e-3
            );
        }
        assert!(
            desk.column("out/topics.csv", "coherence").iter().all(|npmi| npmi
                .parse::<f64>()
                .unwrap()
                .abs()
                <= 1.0)
        );
    }
}

#[test]
fn evaluate_scores_any_two_columns() {
    let desk = Desk::new();
    desk.write("other.csv", "team,cluster\na,x\na,x\nb,y\nb,\n,y\n");
    let scores = desk.json("evaluate other.csv --label team --predicted cluster");
    assert_eq!((&scores["rows"], &scores["acc"]), (&4.into(), &0.75.into()));
    desk.fails("evaluate other.csv --label team --predicted topic", 2, &["--predicted", "cluster"]);
}

#[test]
fn the_number_of_topics_can_be_left_open_and_some_seeded() {
    let desk = Desk::new();
    desk.write("seeds.txt", "Late parcels: parcel, courier\r\n\r\nWi-Fi: router wifi\r\n");
    let (printed, _) = desk.run("fit support.csv --text text --seed-words seeds.txt --out out");
    assert!(printed.contains("considered") && printed.contains("Late parcels  "), "{printed}");
    let names = desk.column("out/topics.csv", "name");
    assert!((7..=9).contains(&names.len()) && names.contains(&"Wi-Fi".to_owned()), "{names:?}");
    desk.fails("fit base.csv --text text --method stc --out out", 2, &["--topics is needed"]);
    desk.write("seeds.txt", "Printers: paper\nlogin\n");
    desk.fails(
        "fit base.csv --text text --seed-words seeds.txt --out out",
        1,
        &["line 2 of seeds.txt"],
    );
}
