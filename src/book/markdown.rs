//! A book as CommonMark, with a table where a picture is a grid.

use std::io::{self, Write};

use super::escape::literal;
use super::model::{Block, Book, Facts, Form, Passage, Role};
use super::picture::{Drawing, GridRow, Picture, Skein, Track};

pub fn write(book: &Book, out: &mut dyn Write) -> io::Result<()> {
    let mut page = Page { book, out, gap: "", written: Ok(()) };
    page.cover();
    page.contents();
    if !book.programme.is_empty() {
        page.add(format!("## {}", book.opening()));
        page.passage(&book.programme);
    }
    for section in &book.sections {
        page.add(format!("## {}", literal(&section.heading())));
        if let Some(author) = &section.author {
            page.add(format!("*by {}*", literal(author)));
        }
        page.passage(&section.passage);
    }
    if !book.reviews.is_empty() {
        page.add("## Reviews");
        page.passage(&book.reviews);
    }
    book.pictures.iter().for_each(|picture| page.picture(picture));
    page.add("---");
    page.add(book.cover.credit());
    page.written
}

struct Page<'a> {
    book: &'a Book,
    out: &'a mut dyn Write,
    /// What goes before the next paragraph.
    gap: &'static str,
    written: io::Result<()>,
}

impl Page<'_> {
    fn add(&mut self, paragraph: impl AsRef<str>) {
        let paragraph = paragraph.as_ref();
        if !paragraph.is_empty() && self.written.is_ok() {
            self.written = writeln!(self.out, "{}{paragraph}", self.gap);
            self.gap = "\n";
        }
    }

    fn add_lines(&mut self, lines: impl Iterator<Item = String>) {
        self.add(lines.collect::<Vec<_>>().join("\n"));
    }

    fn cover(&mut self) {
        let cover = &self.book.cover;
        self.add(format!("# {}", cover.title));
        self.add(wrapped("*", cover.blurb));
        let unfinished = if cover.over { "" } else { " · the story so far" };
        self.add(format!("By {} · {}{unfinished}", literal(&cover.byline()), cover.day()));
    }

    /// It has no links, since renderers do not agree on the anchors of headings.
    fn contents(&mut self) {
        if self.book.form == Form::Novel {
            self.add("## Contents");
            let sections = self.book.sections.iter();
            self.add_lines(sections.map(|section| format!("- {}", literal(&section.heading()))));
        }
    }

    fn passage(&mut self, passage: &Passage) {
        self.add_lines(passage.facts.iter().map(facts));
        if !passage.cast.is_empty() {
            self.add("### Cast");
            self.add_lines(passage.cast.iter().map(|one| role(one, &self.book.form)));
        }
        passage.cued().for_each(|(block, goes_on)| self.block(block, goes_on));
    }

    fn block(&mut self, block: &Block, goes_on: bool) {
        let paragraph = match block {
            Block::Speech { text, .. } if goes_on => lines(text),
            Block::Speech { speaker, text } => {
                let gap = if self.book.form == Form::Screenplay { "  \n" } else { " " };
                format!("{}{gap}{}", wrapped("**", &speaker.to_uppercase()), lines(text))
            }
            Block::Action { actor, text } => wrapped("*", &format!("{actor} {text}")),
            Block::Narration { text } => lines(text),
            Block::Direction { text } => wrapped("*", text),
            Block::Roll { die, text } => quoted(&format!("**Roll: {die}.** {}", lines(text))),
            Block::Note { label, text } => quoted(&format!("{} {}", labelled(label), lines(text))),
            Block::Remark { player, text } => {
                quoted(&format!("{}  \n— {}", lines(text), literal(player)))
            }
            Block::Close { label } => wrapped("**", &label.to_uppercase()),
            Block::Prose { paragraphs } => {
                return paragraphs.iter().for_each(|paragraph| self.add(&paragraph.markdown));
            }
        };
        self.add(paragraph);
    }

    fn picture(&mut self, picture: &Picture) {
        self.add(format!("## Appendix: {}", literal(&picture.title)));
        match &picture.drawing {
            Drawing::Tracks(tracks) => self.add_lines(tracks.iter().map(track)),
            Drawing::Grid(rows) => self.grid(rows),
            Drawing::Strands(skeins) => skeins.iter().for_each(|skein| self.skein(skein)),
        }
    }

    fn grid(&mut self, rows: &[GridRow]) {
        let columns = GridRow::columns(rows);
        let row = |first: &str, cells: Vec<&str>| {
            let cells: Vec<_> = cells.into_iter().map(literal).collect();
            format!("| {} | {} |", literal(first), cells.join(" | "))
        };
        let head = row("", columns.iter().map(|section| self.book.label(section)).collect());
        let rule = format!("|{}", "---|".repeat(columns.len() + 1));
        let body = rows.iter().map(|one| {
            row(&one.name, columns.iter().map(|section| one.held_in(section)).collect())
        });
        self.add_lines([head, rule].into_iter().chain(body));
    }

    fn skein(&mut self, skein: &Skein) {
        let book = self.book;
        self.add(format!("### {}", literal(&skein.name)));
        let steps = skein.strands.iter().flat_map(|strand| strand.steps.iter().enumerate());
        self.add_lines(steps.map(|(place, step)| {
            let indent = if place == 0 { "" } else { "  " };
            let colon = if step.text.is_empty() { "" } else { ": " };
            let (label, change) = (literal(book.label(&step.section)), step.change.word());
            format!("{indent}- *{label}, {change}*{colon}{}", literal(&step.text))
        }));
    }
}

fn facts(group: &Facts) -> String {
    let item = |text: &String| literal(&text.replace('\n', " "));
    let texts = match group.texts.as_slice() {
        [only] => format!(" {}", item(only)),
        many => many.iter().map(|text| format!("\n  - {}", item(text))).collect(),
    };
    format!("- {}{texts}", labelled(&group.label))
}

fn role(role: &Role, form: &Form) -> String {
    let aside =
        |text: &str| if text.is_empty() { String::new() } else { format!(", {}", literal(text)) };
    let (name, player) = (wrapped("**", &role.name), literal(&role.player));
    let (of_part, of_player) = role.asides(form);
    format!("- {name}{} ({player}{})", aside(of_part), aside(of_player))
}

fn track(track: &Track) -> String {
    let pips: String = track.pips().map(|reached| if reached { '●' } else { '○' }).collect();
    format!("- {} {pips} {}", wrapped("**", &track.name), track.course())
}

fn labelled(label: &str) -> String {
    wrapped("**", &format!("{label}:"))
}

fn wrapped(mark: &str, text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("{mark}{}{mark}", lines(text)) }
}

fn quoted(paragraph: &str) -> String {
    format!("> {}", paragraph.replace('\n', "\n> "))
}

/// Text of any number of lines, as one paragraph.
fn lines(text: &str) -> String {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.map(literal).collect::<Vec<_>>().join("  \n")
}
