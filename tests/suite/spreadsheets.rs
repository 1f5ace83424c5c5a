//! Tables as people save them, against the same table saved cleanly.

use std::io::{Cursor, Read, Write};

use oddsmith::internals::spreadsheet::{MAX_BYTES, MAX_ROWS, Spreadsheet, field_name};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::support::{assert_says, repository};

const CLEAN: &str = "name,hit_points,cr,crit,damage,flies,reach
Ogre,59,2,7%,2d8+4,FALSE,1.5 m
Dire wolf,37,0.3,100%,2d6+3,FALSE,3 m
Épéiste,1000,1/4,12.5%,d8,TRUE,
";

#[track_caller]
fn csv(text: impl AsRef<[u8]>) -> Spreadsheet {
    Spreadsheet::read("t.csv", text.as_ref(), None).unwrap()
}

#[track_caller]
fn refusal(bytes: impl AsRef<[u8]>, sheet: Option<&str>) -> String {
    Spreadsheet::read("t", bytes.as_ref(), sheet).map(drop).unwrap_err().to_string()
}

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(repository(&format!("tests/fixtures/spreadsheets/{name}"))).unwrap()
}

/// As a clean CSV. No cell may have a fault.
#[track_caller]
fn cleaned(table: &Spreadsheet) -> String {
    let fields = table.columns.iter().map(|column| column.field.as_str()).collect::<Vec<_>>();
    let rows = table.rows.iter().map(|row| row.cells.iter().map(|cell| cell.text().unwrap()).collect());
    [fields].into_iter().chain(rows).map(|texts: Vec<&str>| texts.join(",") + "\n").collect()
}

/// The text of the first row's second cell, or its fault.
fn second_cell(text: &str) -> String {
    csv(text).rows[0].cells[1].text().map_or_else(|error| error.to_string(), str::to_owned)
}

/// A workbook with one of its parts rewritten.
fn rewritten(name: &str, part: &str, rewrite: impl Fn(String) -> String) -> Vec<u8> {
    let mut old = ZipArchive::new(Cursor::new(fixture(name))).unwrap();
    let mut new = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..old.len() {
        if old.index_for_name(part) != Some(index) {
            new.raw_copy_file(old.by_index(index).unwrap()).unwrap();
        }
    }
    let mut text = String::new();
    old.by_name(part).unwrap().read_to_string(&mut text).unwrap();
    new.start_file(part, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
    new.write_all(rewrite(text).as_bytes()).unwrap();
    new.finish().unwrap().into_inner()
}

#[test]
fn a_csv_as_people_save_it_gives_the_cells_of_a_clean_one() {
    let semicolons = CLEAN.replace(',', ";").replace('.', ",");
    let each_line = |edit: fn(&str) -> String| CLEAN.lines().map(edit).collect::<String>();
    let savings = [
        CLEAN.to_owned(),
        CLEAN.trim_end().to_owned(),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', " , ").replace("Dire wolf", "Dire\u{a0} wolf"),
        CLEAN.replace("name,hit_points,cr", "NAME,Hit Points,CR:"),
        CLEAN.replace("Épé", "E\u{301}pe\u{301}").replace("1/4", "¼"),
        CLEAN.replace("1000", "\"1,000\"").replace("Dire wolf", "\"Dire\nwolf\""),
        CLEAN.replace("0.3", "\"0,3\"").replace("12.5%", "\"12,5 %\"").replace("1000", "1 000"),
        semicolons.replace("1000", "1.000"),
        semicolons.replace(';', "\t"),
        format!("sep=;\n{semicolons}"),
        format!("Monsters, beasts, and others\nBy me, today\n\n{semicolons}"),
        format!("Bestiary\n\n{CLEAN}"),
        format!("{CLEAN}\nTotal:,1096,,,,,\n"),
        CLEAN.replace("59", "５９"),
        format!("Bestiary,,,,,,\nSaved,2027-01-04,,,,,\n,,,,,,\n{CLEAN},,,,,,\n"),
        format!(",Defence,,Offence,,Movement,Range\n{CLEAN}"),
        CLEAN.replacen("name", "", 1),
        each_line(|line| format!(",{},,\n\n", line.replacen(',', ",,", 1))),
        each_line(|line| format!("\"{}\"\n", line.replace(',', "\",\""))),
        each_line(|line| format!("{line},{}\n", if line.starts_with("name") { "" } else { "a note" })),
    ];
    for text in savings {
        assert_eq!(cleaned(&csv(&text)), CLEAN, "{text}");
    }
    let utf_16 = format!("\u{feff}{}", CLEAN.replace(',', "\t"));
    assert_eq!(cleaned(&csv(utf_16.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>())), CLEAN);
}

#[test]
fn a_workbook_gives_the_cells_of_a_clean_csv() {
    for ending in ["xlsx", "ods"] {
        for (name, sheet) in [("game", Some("Units")), ("game", Some("units ")), ("one-sheet", None)] {
            let file = format!("{name}.{ending}");
            let table = Spreadsheet::read(&file, &fixture(&file), sheet).unwrap();
            assert_eq!(cleaned(&table), CLEAN, "{file}");
            assert_eq!(table.columns[1].heading, "Hit Points");
            let location = table.rows[1].cells[2].location().to_string();
            assert_eq!(location, format!("{file}, sheet \"Units\", row 6, column E"));
        }
    }
}

#[test]
fn small_sparse_and_wordy_tables_keep_their_first_row() {
    for text in [
        "name\nOgre\nWolf\n",
        "name,hp\nOgre,59\n",
        "cover,bonus\nHalf,2\nMost,5\nTotal,10\n",
        "name,kind\nOgre,giant\nWolf,beast\n",
        "name,a,b,c\nOgre,1,,\nWolf,,2,\nRat,,,\n",
        "name,tags\nOgre,big;slow\nWolf,fast;furry\n",
    ] {
        assert_eq!(cleaned(&csv(text)), text);
    }
    assert_eq!(cleaned(&csv("Levels\n,1,2\nOgre,5,6\n")), "name,_1,_2\nOgre,5,6\n");
}

#[test]
fn a_heading_gives_a_field_that_rules_can_name() {
    let headings = ["Hit Points", " Speed (ft.) ", "Größe", "Wielder's STR", "2nd attack", "hit_points", "#"];
    let fields = ["hit_points", "speed_ft", "größe", "wielders_str", "_2nd_attack", "hit_points", ""];
    assert_eq!(headings.map(field_name), fields);
}

#[test]
fn a_row_has_the_number_that_a_spreadsheet_shows() {
    let table = csv(format!("\nname,notes{},hp\r\n\r\nOgre,\"two\nlines\"\n\n\nWolf\n", ",".repeat(25)));
    let locations = table.rows.iter().map(|row| row.cells[2].location().to_string());
    assert_eq!(locations.collect::<Vec<_>>(), ["t.csv, row 4, column AB", "t.csv, row 7, column AB"]);
}

#[test]
fn a_number_that_reads_two_ways_is_settled_by_its_neighbours_or_refused() {
    for (text, says) in [
        ("a,b\nx,\"1,100\"\ny,450", "t.csv, row 2, column B: `1,100` may mean 1100 or 1.100"),
        ("a;b\nx;1.100", "`1.100` may mean 1100 or 1.100"),
        ("a;b\nx;1,100 m", "`1,100 m` may mean 1100 m or 1.100 m"),
        ("a\tb\nx\t1.100", "may mean"),
        ("a;b;section\nx;1.100;3.1", "may mean"),
        ("a,b,c\nx,1.100,\"0,5\"", "may mean"),
        ("a;b\nx;1.100\ny;0.5\nz;0,5", "may mean"),
    ] {
        assert_says(&second_cell(text), &[says]);
    }
    for (text, plain) in [
        ("a,b\nx,1.125", "1.125"),
        ("a,b,c\nx,\"1,100\",0.5", "1100"),
        ("a;b;c\nx;1,125;0,5", "1.125"),
        ("a;b\nx;1.100\ny;2.000.000", "1100"),
        ("a;b\nx;1.125\ny;0.5", "1.125"),
        ("a;b\nx;0,125", "0.125"),
        ("a;b\nx;−1.234,5", "-1234.5"),
        ("a;b\nx;1'234.5", "1234.5"),
        ("a;b\nx;1,5E+03", "1.5E+03"),
        ("a;b\nx;+5", "+5"),
        ("a;b\nx;1,2,3", "1,2,3"),
        ("a;b\nx;30 ft.", "30 ft."),
    ] {
        assert_eq!(second_cell(text), plain, "{text}");
    }
}

#[test]
fn a_fraction_that_became_a_date_is_a_fault_of_its_cell_alone() {
    for date in ["4-Jan", "Jan-04", "01-Apr", "01. Apr", "4-janv.", "1/4/2027", "2027-01-04", "04-Jan-27"] {
        assert_says(
            &second_cell(&format!("a,b\nx,{date}")),
            &["row 2, column B", date, "is a date", "`1/4`"],
        );
    }
    for text in ["1/4", "1-3", "May 4", "3/4/5", "Jan", "d6-1", "30/120"] {
        assert_eq!(second_cell(&format!("a,b\nx,{text}")), text);
    }
    for file in ["game.xlsx", "game.ods"] {
        let table = Spreadsheet::read(file, &fixture(file), Some("Slips")).unwrap();
        let cells = &table.rows[0].cells;
        assert_eq!(cells[1].text().unwrap(), "11");
        let fault = |column: usize| cells[column].text().unwrap_err().to_string();
        assert_says(&fault(2), &["sheet \"Slips\", row 2, column C", "`2027-01-04` is a date"]);
        assert_says(&fault(3), &["column D", "#DIV/0!"]);
        assert_says(&fault(4), &["column E", "no value for its formula"]);
    }
}

#[test]
fn two_headings_of_one_field_or_another_encoding_spoil_only_their_own_cells() {
    let table = csv(b"name,Hit Points,ac,hit-points,notes\nOgre,59,11,60,f\xe9roce\n");
    let cells = &table.rows[0].cells;
    assert_says(&cells[1].text().unwrap_err().to_string(), &["column B", "column D both give `hit_points`"]);
    assert_eq!((cells.len(), cells[2].text().unwrap()), (4, "11"));
    assert_says(&cells[3].text().unwrap_err().to_string(), &["row 2, column E", "CSV UTF-8"]);
}

#[test]
fn what_spoils_the_whole_table_is_refused_with_its_place() {
    for (text, says) in [
        ("name,hp\nOgre,1\n\n ogre,2", "t, row 4, column A: `ogre` is the name of row 2 too"),
        ("name,hp\nOgre,1\n,2", "t, row 3, column A: this row has no name"),
        ("cr,xp\n4-Jan,50", "t, row 2, column A: `4-Jan` is a date"),
        (
            "name,cr,hp\nOgre,2,59\nWolf,0,5,11",
            "t, row 3, column D: this row has more cells than the 3 headings",
        ),
        ("name,hp\nOgre,\"59\nWolf,11", "t, row 2, column B: this cell opens a quote"),
        ("name,hp\n", "no rows below the headings in row 1"),
        (" ,\n", "there is nothing in it"),
        ("n\0a\0m\0e\0", "neither UTF-8 text nor a workbook"),
    ] {
        assert_says(&refusal(text, None), &[says]);
    }
}

#[test]
fn cards_may_share_their_first_cell_or_leave_it_blank() {
    let cards = "rank,suit\nace,hearts\nace,spades\n,joker\n";
    assert_eq!(cleaned(&Spreadsheet::read_cards("t", cards.as_bytes(), None).unwrap()), cards);
}

#[test]
fn a_workbook_of_several_sheets_needs_one_to_be_named() {
    for file in ["game.xlsx", "game.ods"] {
        assert_says(&refusal(fixture(file), None), &["several sheets: \"Slips\", \"Units\""]);
        assert_says(&refusal(fixture(file), Some("Unit")), &["no sheet \"Unit\"", "did you mean `Units`"]);
    }
    assert_says(&refusal(CLEAN, Some("Units")), &["is plain text"]);
}

#[test]
fn a_damaged_or_old_workbook_is_refused() {
    assert_says(&refusal(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", None), &[".xls format"]);
    for (file, part) in [("one-sheet.xlsx", "xl/worksheets/sheet2.xml"), ("one-sheet.ods", "content.xml")] {
        let whole = fixture(file);
        assert_says(&refusal(&whole[..whole.len() / 2], None), &["cannot read t as a workbook"]);
        let cut =
            rewritten(file, part, |text| text[..text.floor_char_boundary(text.len() * 3 / 4)].to_owned());
        assert_says(&refusal(cut, None), &["cannot read t as a workbook"]);
    }
}

#[test]
fn a_table_may_reach_its_limits_and_not_pass_them() {
    let rows = |count| (0..count).map(|row| format!("unit {row},{row}\n")).collect::<String>();
    assert_eq!(csv(format!("Title\nname,hp\n{}", rows(MAX_ROWS))).rows.len(), MAX_ROWS);
    for count in [MAX_ROWS + 1, 2 * MAX_ROWS] {
        assert_says(&refusal(format!("name,hp\n{}", rows(count)), None), &["limit of 20,000 rows"]);
    }
    let headings: String = (0..1_000).map(|column| format!(",c{column}")).collect();
    assert_says(&refusal(format!("name{headings}\n{}", rows(1_000)), None), &["limit of 1,000,000 cells"]);
    assert_says(&refusal(vec![b'\n'; MAX_BYTES + 1], None), &["limit of 16 MB"]);
}

#[test]
fn a_small_workbook_that_stands_for_a_huge_one_is_refused() {
    let padded = rewritten("one-sheet.xlsx", "xl/sharedStrings.xml", |text| text + &" ".repeat(65 << 20));
    assert!(padded.len() < 1 << 20);
    assert_says(&refusal(padded, None), &["limit of 64 MB"]);
    let repeated = rewritten("one-sheet.ods", "content.xml", |text| {
        text.replace("rows-repeated=\"1\"", "rows-repeated=\"90000\"")
            .replace("office:value=\"2\"", "office:value=\"2\" table:number-columns-repeated=\"900\"")
    });
    assert_says(&refusal(repeated, None), &["limit of 256 MB"]);
}

#[test]
fn a_stray_cell_in_the_far_corner_costs_nothing() {
    let corner = r#"<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>"#;
    let book =
        rewritten("one-sheet.xlsx", "xl/worksheets/sheet2.xml", |text| text.replace("</sheetData>", corner));
    assert_eq!(cleaned(&Spreadsheet::read("t", &book, None).unwrap()), CLEAN);
}
