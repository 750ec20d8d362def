//! Choosing columns, and carrying them over.

use crate::common::Desk;

const TICKETS: &str = "Ticket ID;Subject;Body;Name;Opened
1;paper jam;printer eats paper;Ann;03/04/2025
2;toner empty;printer toner low;=Bo;04/04/2025
3;login locked;account login fails;Cy;05/04/2025
4;password reset;account password gone;Di;06/04/2025
";

#[test]
fn the_column_of_texts_is_picked_or_asked_for() {
    let desk = Desk::new();
    assert!(desk.run("fit support.csv --topics 8 --out out").1.contains("the column \"text\""));
    desk.write("tickets.csv", TICKETS);
    desk.fails("fit tickets.csv --topics 2 --out out", 2, &[r#"["Subject", "Body"]"#, "--text"]);
    for flags in ["--text subject --text BODY", "--text subject,body"] {
        desk.run(&format!("fit tickets.csv {flags} --id ticket_id --topics 2 --out out"));
        assert_eq!(desk.column("out/assignments.csv", "text")[0], "paper jam printer eats paper");
    }
}

#[test]
fn kept_columns_never_take_our_names() {
    let desk = Desk::new();
    desk.write("tickets.csv", TICKETS);
    desk.run("fit tickets.csv --text body --keep-columns --topics 2 --out out");
    assert!(desk.read("out/assignments.csv").starts_with(
        "row,topic,name,confidence,status,text,Ticket ID,Subject,Body,input_Name,Opened,flag,group,group_name,match,also\n"
    ));
    assert_eq!(desk.column("out/assignments.csv", "input_Name"), ["Ann", "'=Bo", "Cy", "Di"]);
}

#[test]
fn an_ambiguous_date_is_asked_about() {
    let desk = Desk::new();
    let fit = "fit tickets.csv --text body --date opened --topics 2 --out out";
    desk.write("tickets.csv", TICKETS);
    desk.fails(fit, 2, &["03/04/2025", "--date-order"]);
    desk.run(&format!("{fit} --date-order mdy"));
    assert!(desk.read("out/report.html").contains("2025-06-04"));
    desk.write("tickets.csv", TICKETS.replace("06/04", "16/04").replace("05/04/2025", "soon"));
    assert!(
        desk.run(fit)
            .1
            .contains("without a date, which the topics over time leave out: 1, from row 3")
    );
    assert!(desk.read("out/report.html").contains("2025-04-16"));
    let report = "predict out - --text body --date opened --report page.html";
    desk.command(report).write_stdin(desk.read("tickets.csv")).assert().success();
    assert!(desk.read("page.html").contains("2025-04-16"));
}

#[test]
fn overrides_that_do_not_apply_are_errors() {
    let desk = Desk::new();
    desk.fails("fit base.csv --sheet 2 --topics 2 --out out", 2, &["--sheet does not apply"]);
    desk.fails("fit base.csv --encoding elvish --topics 2 --out out", 2, &["elvish", "utf-8"]);
    desk.write("bare.csv", "1,paper jam again\n2,login fails again\n");
    desk.fails("fit bare.csv --topics 2 --out out", 2, &["--header-line"]);
    desk.run("fit bare.csv --header-line 0 --text 2 --topics 2 --out out");
    assert_eq!(desk.column("out/assignments.csv", "row").len(), 2);
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(Desk::new().run(&format!("completions {shell}")).0.contains("keep-columns"));
    }
}
