//! `predict`, `update` and `topics`, end to end.

use std::process::Stdio;

use crate::common::{BASE, Desk};

const FIT: &str = "fit support.csv --topics 8 --out out";
const PARCELS: &str = "parcel courier late\nparcel courier lost\n";

#[test]
fn predicting_the_training_file_gives_the_same_bytes() {
    let desk = Desk::new();
    for method in
        ["lapdmm", "dmm", "olapdmm --passes 2", "bstc-p", "bstc-n", "stc", "lapdmm --stem"]
    {
        desk.run(&format!("{FIT} --id id --keep-columns --method {method}"));
        let (predicted, _) =
            desk.run("predict out/model.tersely support.csv --id id --keep-columns");
        assert!(predicted == desk.read("out/assignments.csv"), "{method}");
    }
}

#[test]
fn every_row_gets_a_status() {
    let desk = Desk::new();
    desk.run("fit base.csv --topics 2 --out out");
    desk.write("new.csv", "id,text\n1,paper jam\n2,\n3,zzqx vvkw\n4,login\n");
    let summary = desk.json("predict out new.csv --out labels.csv --report page.html");
    assert_eq!(desk.column("labels.csv", "status"), ["ok", "empty", "unknown", "ok"]);
    assert_eq!(
        (&summary["rows"], &summary["empty"], &summary["unknown"]),
        (&4.into(), &1.into(), &1.into())
    );
    assert!(desk.read("page.html").contains("zzqx vvkw"));

    desk.write("none.csv", "id,text\n");
    assert_eq!(
        desk.run("predict out none.csv").0,
        "row,topic,name,confidence,status,text,flag,group,group_name,match,also\n"
    );
    desk.fails("predict out new.csv --out new.csv", 2, &["overwrite"]);
    desk.fails("predict out new.csv --out out/model.tersely", 2, &["overwrite"]);
    desk.fails("predict out new.csv --out same --report ./same", 2, &["both"]);
}

#[test]
fn names_and_ids_last_through_merges_and_updates() {
    let desk = Desk::new();
    desk.run(FIT);
    let before = desk.column("out/assignments.csv", "topic");
    desk.run("topics out/model.tersely rename 2 =Mine");
    desk.run("topics out/model.tersely merge 0 1");
    desk.run("predict out support.csv --out after.csv");
    let merged = |topic: &String| if topic == "1" { "0".into() } else { topic.clone() };
    let kept = before
        .iter()
        .map(merged)
        .zip(desk.column("after.csv", "topic"))
        .filter(|(a, b)| a == b)
        .count();
    assert!(kept + 5 > before.len() && desk.column("after.csv", "name").contains(&"'=Mine".into()));

    desk.write(
        "new.txt",
        (0..40).map(|n| format!("walrus tusk ice{} floe{}\n", n % 7, n % 6)).collect::<String>(),
    );
    assert_eq!(desk.json("update out/model.tersely new.txt")["opened"], serde_json::json!([8]));
    let topics = desk.json("topics out")["topics"].as_array().unwrap().clone();
    assert_eq!(
        topics.iter().map(|topic| topic["topic"].as_u64().unwrap()).collect::<Vec<_>>(),
        [0, 2, 3, 4, 5, 6, 7, 8]
    );
    assert_eq!(topics[1]["name"], "=Mine");
    desk.fails("topics out rename 1 Gone", 2, &["no topic 1"]);
    desk.fails("topics out merge 2 2", 2, &["two different"]);
}

#[test]
fn sparse_models_refuse_what_they_cannot_do() {
    let desk = Desk::new();
    desk.run(&format!("{FIT} --method bstc-p"));
    desk.fails("update out base.csv", 2, &["bstc-p cannot be updated"]);
    desk.fails("topics out merge 0 1", 2, &["bstc-p cannot merge"]);
    assert!(desk.run("topics out rename 0 Mine").0.contains(" Mine "));
}

#[test]
fn two_updates_at_once_both_count() {
    let desk = Desk::new();
    desk.run("fit base.csv --topics 2 --out out");
    desk.write("more.txt", PARCELS.repeat(5000));
    let children: Vec<_> = (0..4)
        .map(|_| {
            desk.process("update out more.txt")
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap()
        })
        .collect();
    assert!(children.into_iter().all(|mut child| child.wait().unwrap().success()));
    let topics = desk.json("topics out")["topics"].as_array().unwrap().clone();
    assert_eq!(
        topics.iter().map(|topic| topic["size"].as_u64().unwrap()).sum::<u64>(),
        6 + 4 * 10_000
    );
}

#[test]
fn a_kill_at_any_moment_leaves_a_whole_model() {
    let desk = Desk::new();
    let began = std::time::Instant::now();
    desk.run(FIT);
    let whole = began.elapsed();
    for (step, command) in (0..40).zip([FIT, "update out support.csv"].iter().cycle()) {
        let mut child =
            desk.process(command).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(whole * step / if step % 2 == 0 { 35 } else { 100 });
        child.kill().and(child.wait()).unwrap();
        assert_eq!(desk.json("topics out")["topics"].as_array().unwrap().len(), 8);
    }
}

/// A limit on the size of files fails a write just as a full disk does.
#[cfg(unix)]
#[test]
fn a_failed_write_leaves_the_earlier_results() {
    let desk = Desk::new();
    desk.run(FIT);
    let content = || {
        desk.list("out")
            .iter()
            .map(|name| std::fs::read(desk.path("out").join(name)).unwrap())
            .collect::<Vec<_>>()
    };
    let earlier = content();
    for command in
        [&format!("{FIT} --seed 1"), "update out support.csv", "topics out rename 0 Mine"]
    {
        let script = format!("trap '' XFSZ; ulimit -f 8; exec \"$0\" {command}");
        let output = std::process::Command::new("sh")
            .args(["-c", &script, env!("CARGO_BIN_EXE_tersely")])
            .current_dir(desk.path(""))
            .output()
            .unwrap();
        assert!(
            output.status.code() == Some(1)
                && String::from_utf8_lossy(&output.stderr).contains("cannot write out/"),
            "{output:?}"
        );
        assert!(content() == earlier);
    }
}

fn npy(rows: &[Vec<f32>]) -> Vec<u8> {
    let header = format!(
        "{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {})}}",
        rows.len(),
        rows[0].len()
    );
    let values = rows.concat().into_iter().flat_map(f32::to_le_bytes);
    b"\x93NUMPY\x01\x00"
        .iter()
        .copied()
        .chain((header.len() as u16).to_le_bytes())
        .chain(header.bytes())
        .chain(values)
        .collect()
}

#[test]
fn a_model_remembers_its_embeddings() {
    let desk = Desk::new();
    let mut rows: Vec<Vec<f32>> = (0..6)
        .map(|row| vec![(row / 3) as f32, 1.0 - (row / 3) as f32, row as f32 / 50.0])
        .collect();
    desk.write("own.npy", npy(&rows));
    desk.run("fit base.csv --topics 2 --embeddings own.npy --out out");
    assert_eq!(desk.column("out/topics.csv", "size"), ["3", "3"]);
    assert_eq!(
        desk.run("predict out base.csv --embeddings own.npy").0,
        desk.read("out/assignments.csv")
    );
    desk.run("update out base.csv --embeddings own.npy");
    desk.fails(
        "predict out base.csv",
        2,
        &["needs your own embeddings of width 3", "--embeddings"],
    );

    desk.write("wide.npy", npy(&vec![vec![1.0; 4]; 6]));
    desk.fails("update out base.csv --embeddings wide.npy", 2, &["width 3", "width 4"]);
    desk.write("few.npy", npy(&rows[..5]));
    desk.fails(
        "fit base.csv --topics 2 --embeddings few.npy --out out",
        1,
        &["few.npy", "5 embeddings for 6 rows"],
    );
    desk.write("short.csv", &BASE[..28]);
    desk.fails(
        "predict out short.csv --embeddings own.npy --out labels.csv",
        1,
        &["6 embeddings for 1 rows"],
    );
    rows[3][1] = f32::NAN;
    desk.write("nan.npy", npy(&rows));
    desk.fails("fit base.csv --topics 2 --embeddings nan.npy --out out", 1, &["nan.npy", "row 4"]);
    desk.fails(
        "fit base.csv --topics 2 --graph embeddings --out out",
        2,
        &["--embeddings is needed"],
    );
}
