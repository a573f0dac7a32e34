//! `cargo xtask codes`: keeps the reference page of diagnostic codes true.

use std::fs;

use anyhow::{Context, Result, ensure};
use chimera_interop::Code;

const PAGE: &str = "docs/diagnostics.md";
const TABLE_HEAD: &str = "| Code | Severity | Meaning | Usual remedy |\n|---|---|---|---|\n";

pub(crate) fn run(bless: bool) -> Result<()> {
    let path = crate::workspace().join(PAGE);
    let page = fs::read_to_string(&path)?;
    let (prose, table) =
        page.split_once(TABLE_HEAD).with_context(|| format!("{PAGE} has lost its table"))?;
    let row = |code: &Code| {
        let row = [
            &format!("`{code}`"),
            code.severity().as_str(),
            code.meaning(),
            code.remedy().unwrap_or("none needed"),
        ];
        format!("| {} |\n", row.map(|cell| cell.replace('|', "\\|")).join(" | "))
    };
    let expected: String = Code::ALL.iter().map(row).collect();
    if bless {
        fs::write(path, [prose, TABLE_HEAD, &expected].concat())?;
    } else {
        ensure!(table == expected, "{PAGE} is out of date; run `cargo xtask codes --bless`");
    }
    println!("codes: {PAGE} lists all {}", Code::ALL.len());
    Ok(())
}
