use std::collections::BTreeMap;
use std::path::PathBuf;

use assert_cmd::Command;
use tempfile::TempDir;

pub(crate) const BASE: &str = "id,text
a,printer paper jam
b,printer toner empty
c,paper toner order
d,reset login password
e,login account locked
f,account password expired
";

/// An empty folder in which to run the command.
pub(crate) struct Desk(TempDir);

impl Desk {
    /// Holds `base.csv`, `support.csv` and `shops.csv`.
    pub(crate) fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        desk.write("base.csv", BASE);
        let samples = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../examples/data");
        for name in ["support.csv", "shops.csv"] {
            desk.write(name, std::fs::read(samples.join(name)).unwrap());
        }
        desk
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names in a folder, in order.
    pub(crate) fn list(&self, name: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.path(name)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub(crate) fn column(&self, file: &str, column: &str) -> Vec<String> {
        let mut reader = csv::Reader::from_path(self.path(file)).unwrap();
        let index = reader.headers().unwrap().iter().position(|name| name == column).unwrap();
        reader.records().map(|row| row.unwrap()[index].to_owned()).collect()
    }

    /// Rewrites a table, in which `change` gets each row's position and its cells under their headings.
    pub(crate) fn edit(
        &self,
        file: &str,
        mut change: impl FnMut(usize, &mut BTreeMap<String, String>),
    ) {
        let mut reader = csv::Reader::from_path(self.path(file)).unwrap();
        let mut names: Vec<String> = reader.headers().unwrap().iter().map(str::to_owned).collect();
        let mut rows: Vec<BTreeMap<String, String>> =
            reader.deserialize().map(Result::unwrap).collect();
        rows.iter_mut().enumerate().for_each(|(position, row)| change(position, row));
        for name in rows.iter().flat_map(BTreeMap::keys) {
            if !names.contains(name) {
                names.push(name.clone());
            }
        }
        let mut writer = csv::Writer::from_path(self.path(file)).unwrap();
        writer.write_record(&names).unwrap();
        for row in &rows {
            writer
                .write_record(names.iter().map(|name| row.get(name).map_or("", String::as_str)))
                .unwrap();
        }
    }

    /// The bytes of each file in a folder.
    pub(crate) fn snapshot(&self, folder: &str) -> Vec<(Vec<u8>, String)> {
        let file =
            |name: String| (std::fs::read(self.path(folder).join(&name)).unwrap_or_default(), name);
        self.list(folder).into_iter().map(file).collect()
    }

    /// The command with `args`, which are split at spaces.
    pub(crate) fn process(&self, args: &str) -> std::process::Command {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_tersely"));
        command.current_dir(self.0.path()).args(args.split_whitespace());
        command
    }

    pub(crate) fn command(&self, args: &str) -> Command {
        self.process(args).into()
    }

    /// Standard output and standard error of a run that must succeed.
    #[track_caller]
    pub(crate) fn run(&self, args: &str) -> (String, String) {
        let output = self.command(args).assert().success().get_output().clone();
        (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
    }

    #[track_caller]
    pub(crate) fn json(&self, args: &str) -> serde_json::Value {
        serde_json::from_str(&self.run(&format!("{args} --json")).0).unwrap()
    }

    /// Asserts that a run exits with `code` and says all of `words`.
    #[track_caller]
    pub(crate) fn fails(&self, args: &str, code: i32, words: &[&str]) {
        let output = self.command(args).assert().code(code).get_output().clone();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(words.iter().all(|word| message.contains(word)), "{message}");
    }
}
