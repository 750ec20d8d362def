//! Kills, locks and limits.

use std::fs::File;
use std::process::{Child, Stdio};

use crate::common::Desk;

const FIT: &str = "fit base.csv --topics 2 --out o";

fn temporary_files(desk: &Desk) -> Vec<String> {
    desk.list("o").into_iter().filter(|name| name.starts_with(".tersely-")).collect()
}

/// A fit that has written its five files, and waits for the lock that comes with it.
fn waiting_fit(desk: &Desk) -> (Child, File) {
    let lock = File::open(desk.path("o/model.tersely")).unwrap();
    lock.lock().unwrap();
    let mut fit = desk
        .process("fit support.csv --out o")
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut note = [0];
    std::io::Read::read_exact(fit.stderr.as_mut().unwrap(), &mut note).unwrap();
    assert_eq!(temporary_files(desk).len(), 5);
    (fit, lock)
}

#[test]
fn only_the_temporary_files_of_a_dead_run_are_cleared() {
    let desk = Desk::new();
    desk.run(FIT);
    let (mut fit, lock) = waiting_fit(&desk);
    desk.run("predict o base.csv --out o/week.csv");
    assert_eq!(temporary_files(&desk).len(), 5);

    fit.kill().unwrap();
    fit.wait().unwrap();
    drop(lock);
    desk.write("o/.tersely-backup", "mine");
    desk.run("predict o base.csv --out o/week.csv");
    assert_eq!(temporary_files(&desk), [".tersely-backup"]);
}

#[test]
fn a_stop_between_two_renames_leaves_one_run_and_says_so() {
    let desk = Desk::new();
    desk.run(FIT);
    let (mut fit, lock) = waiting_fit(&desk);
    // Without its new assignments the fit stops there, as a kill would stop it.
    let is_assignments = |name: &String| {
        std::fs::read(desk.path(&format!("o/{name}"))).unwrap().starts_with(b"row,")
    };
    let assignments = temporary_files(&desk).into_iter().find(is_assignments).unwrap();
    std::fs::remove_file(desk.path(&format!("o/{assignments}"))).unwrap();
    drop(lock);
    assert!(!fit.wait().unwrap().success());

    assert_eq!(desk.list("o"), ["UNFINISHED.txt", "model.tersely", "report.html"]);
    assert!(desk.read("o/report.html").contains("support.csv"));
    assert!(desk.run("topics o").1.contains("Run the fit again"));
    desk.run(FIT);
    assert_eq!(desk.run("topics o").1, "");
}

#[cfg(target_os = "linux")]
#[test]
fn a_model_is_locked_through_a_file_that_is_open_for_writing() {
    use std::os::unix::fs::PermissionsExt;

    let desk = Desk::new();
    desk.run(FIT);
    let (mut fit, _lock) = waiting_fit(&desk);
    let model = desk.path("o/model.tersely").canonicalize().unwrap();
    let mut open = std::fs::read_dir(format!("/proc/{}/fd", fit.id()))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let link = open.find(|link| link.read_link().is_ok_and(|target| target == model)).unwrap();
    // The link's own permissions show how its file was opened.
    let mode = link.symlink_metadata().unwrap().permissions().mode();
    fit.kill().unwrap();
    fit.wait().unwrap();
    assert_ne!(mode & 0o200, 0);
}
