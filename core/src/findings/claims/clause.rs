//! Reads one sentence as clauses, each for or against something, with whatever limits it.

use super::words::{Role, Word};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Force {
    /// It states a fact, or nothing.
    #[default]
    None,
    Permits,
    Prefers,
    Orders,
    /// Always, never, must, forbidden.
    Absolute,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Clause {
    pub is_against: bool,
    pub force: Force,
    pub light_verb: Option<Role>,
    /// What it is about. `Or` words part alternatives.
    pub subject: Vec<Word>,
    /// Where or when it applies.
    pub limits: Vec<Word>,
    /// What stands before a colon, such as `Indentation`.
    pub label: Vec<Word>,
    /// It applies only if something holds.
    pub is_conditional: bool,
    /// It allows for exceptions.
    pub is_hedged: bool,
    pub is_exclusive: bool,
    /// It says the same as the next clause, with another subject.
    pub is_restated: bool,
    /// It is the thing not to choose: the `Y` of "X instead of Y".
    pub is_contrast: bool,
    /// It opens with who or what must comply, as in "handlers must log".
    pub has_actor: bool,
    pub offset: usize,
}

/// What a heading or an introduction makes of the items under it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Frame {
    #[default]
    Plain,
    Required,
    Forbidden,
    /// Items name mistakes, or else their remedies.
    Mistakes,
    /// Only an item's own words tell which it is.
    Mixed,
    Examples,
}

/// The state of the clause that is being read.
#[derive(Default)]
struct Draft {
    clause: Clause,
    negated: bool,
    /// By a word such as "avoid" or "skip".
    reversed: bool,
    /// It has a word such as "always" or "never", so no heading can turn it round.
    is_marked: bool,
    is_void: bool,
    began_with_no: bool,
    in_limit: bool,
    /// The position in `limits` of what follows "without".
    without: Option<usize>,
    /// The same for "with" and "through".
    means: Option<usize>,
    previous: Option<Role>,
}

pub(super) fn read(sentence: &[Word], frame: Frame, clauses: &mut Vec<Clause>) {
    let first = clauses.len();
    let (mut draft, mut frame) = (Draft::default(), frame);
    let (mut words, mut end) = (sentence.iter().enumerate(), sentence.len());
    while let Some((at, word)) = words.next() {
        let next = sentence[at + 1..].iter().find(|word| !matches!(word.role, Role::Filler | Role::And));
        let opens_order = next.is_some_and(|next| opens_an_order(next, word.role));
        let has_subject = !draft.clause.subject.is_empty();
        let is_order = draft.is_marked
            || (draft.clause.light_verb.is_some() && draft.clause.force > Force::None)
            || frame == Frame::Forbidden
            || (opens_order
                && next.is_some_and(|next| matches!(next.role, Role::Never | Role::Not | Role::Avoid))
                && sentence.len() > at + 3
                && !is_bound(&sentence[at + 2]));
        let mut finish =
            |draft: &mut Draft| std::mem::take(draft).finish(std::mem::take(&mut frame), clauses);
        match word.role {
            Role::Because | Role::Example => break,
            // That the user may always ask for something else is no exception.
            Role::Except if next.is_some_and(|next| matches!(next.concept, "ask" | "request" | "user")) => {
                end = at;
                break;
            }
            Role::Open => {
                let inside: Vec<_> = words
                    .by_ref()
                    .map(|(_, word)| *word)
                    .take_while(|word| word.role != Role::Close)
                    .collect();
                if inside.first().is_some_and(|word| matches!(word.role, Role::Not | Role::Never | Role::No))
                    && has_subject
                {
                    finish(&mut draft);
                    draft.clause.is_contrast = true;
                    inside.iter().for_each(|word| draft.take(word, None));
                    finish(&mut draft);
                }
            }
            Role::Instead if next.is_none_or(|next| next.role == Role::Comma) => {}
            Role::Instead if word.concept == "over" && draft.clause.force != Force::Prefers => {
                draft.in_limit = true
            }
            Role::Instead => {
                let (force, was_against) = (draft.clause.force, draft.negated != draft.reversed);
                draft.is_void |= was_against;
                finish(&mut draft);
                (draft.negated, draft.is_void) = (true, was_against || (has_subject && force == Force::None));
                (draft.clause.force, draft.clause.is_contrast) = (Force::Prefers, true);
            }
            // The bar that closes a table's row.
            Role::Colon if next.is_none() => {}
            // What follows ", it …" gives a reason, and ", only …" the way that is left.
            Role::Comma
                if has_subject
                    && sentence.get(at + 1).is_some_and(|next| is_aside(next, draft.is_marked)) =>
            {
                break;
            }
            // "Tests are written and run with X" is one statement.
            Role::And
                if draft.clause.force == Force::None && draft.clause.light_verb.is_some() && opens_order => {}
            Role::Colon if !has_subject => draft.in_limit = false,
            Role::Colon if is_order => finish(&mut draft),
            Role::Colon => {
                let Clause { mut subject, mut label, limits, offset, .. } = std::mem::take(&mut draft).clause;
                label.append(&mut subject);
                draft.clause = Clause { label, limits, offset, ..Clause::default() };
            }
            Role::Comma if !has_subject => draft.in_limit = false,
            // What follows "no X," is seldom forbidden too.
            Role::Comma if draft.began_with_no => finish(&mut draft),
            Role::Comma | Role::And
                if has_subject
                    && (opens_order
                        || (draft.clause.is_contrast
                            && word.role == Role::Comma
                            && next.is_some_and(|next| next.commands))) =>
            {
                let is_contrast = next.is_some_and(|next| next.role == Role::Not);
                let goes_on =
                    draft.negated && word.concept == "and" && next.is_some_and(|next| next.commands);
                finish(&mut draft);
                (draft.clause.is_contrast, draft.is_void) = (is_contrast, goes_on);
            }
            _ => draft.take(word, sentence.get(at + 1)),
        }
    }
    draft.finish(frame, clauses);
    if sentence[..end].iter().any(|word| word.role == Role::Except) {
        clauses[first..].iter_mut().for_each(|clause| clause.is_hedged = true);
    }
    share_limits(&mut clauses[first..]);
}

fn is_bound(word: &Word) -> bool {
    matches!(word.concept, "length" | "maximum" | "runtime")
}

fn is_aside(word: &Word, after_order: bool) -> bool {
    after_order
        && (word.role == Role::Only || matches!(word.concept, "it" | "it's" | "they" | "that's" | "это"))
}

/// A tick or a cross.
pub(super) fn is_sign(word: &Word) -> bool {
    !word.concept.starts_with(char::is_alphabetic)
}

fn opens_an_order(word: &Word, after: Role) -> bool {
    match word.role {
        Role::Not | Role::No | Role::Never | Role::Always | Role::Avoid | Role::Auxiliary | Role::Prefer => {
            true
        }
        Role::Use | Role::Run => word.commands,
        Role::Add => word.commands && after == Role::And,
        Role::Describes => true,
        _ => word.is_russian && word.commands && word.role != Role::Verb,
    }
}

/// In "use X instead of Y in tests", and in "in tests, use X, not Y", both are about tests.
fn share_limits(clauses: &mut [Clause]) {
    for at in 1..clauses.len() {
        let (before, after) = clauses.split_at_mut(at);
        let (first, second) = (&mut before[at - 1], &mut after[0]);
        second.is_conditional |= first.is_conditional;
        if first.has_actor {
            second.limits.extend(first.subject.iter().filter(|word| word.role != Role::Or));
        }
        if second.is_contrast && first.limits.is_empty() {
            first.limits.clone_from(&second.limits);
            first.is_conditional = second.is_conditional;
        } else if second.limits.is_empty() && (second.is_contrast || first.is_conditional) {
            second.limits.clone_from(&first.limits);
        }
    }
}

impl Draft {
    fn take(&mut self, word: &Word, next: Option<&Word>) {
        let is_first = self.clause.subject.is_empty() && self.clause.light_verb.is_none();
        let before_order = next.is_some_and(|next| {
            next.commands
                || matches!(
                    next.role,
                    Role::May | Role::Must | Role::Prefer | Role::Omit | Role::Use | Role::Towards
                ) && next.concept != "need"
        });
        if self.previous.is_none() && self.clause.label.is_empty() {
            self.clause.offset = word.offset;
        }
        let in_condition = self.in_limit && self.clause.is_conditional && !word.is_russian;
        match word.role {
            Role::Filler if word.concept == "free" && self.previous == Some(Role::Word) => {
                self.is_void = true
            }
            // "Keep it out of X" says the reverse of what its other words do.
            Role::Filler if word.concept == "out" && next.is_some_and(|next| next.concept == "of") => {
                self.is_void = true
            }
            Role::Filler | Role::Except | Role::Close => return,
            Role::Which if self.clause.subject.is_empty() => return,
            Role::Which => (self.in_limit, self.clause.is_conditional) = (true, true),
            Role::Never if in_condition && word.concept == "don't" => self.clause.is_hedged = true,
            // In "never cast or disable checks", the second verb is one more thing that is forbidden.
            Role::Omit
                if matches!(self.previous, Some(Role::Or | Role::Comma | Role::Word)) && !word.is_russian =>
            {
                self.clause.subject.push(Word { role: Role::Word, ..*word })
            }
            Role::Towards if !matches!(self.previous, Some(Role::Word | Role::Verb)) => return,
            Role::Where if matches!(word.concept, "after" | "после") => {
                self.in_limit = true;
                self.clause.limits.push(*word);
            }
            Role::Towards if matches!(word.concept, "with" | "via" | "through" | "через") => {
                (self.in_limit, self.means) = (true, Some(self.clause.limits.len()))
            }
            Role::Where | Role::Towards => self.in_limit = true,
            // "No longer than" sets a bound, and forbids nothing.
            Role::Not | Role::No if next.is_some_and(is_bound) => {}
            Role::If => (self.in_limit, self.clause.is_conditional) = (true, true),
            Role::Without => (self.in_limit, self.without) = (true, Some(self.clause.limits.len())),
            Role::Only => self.clause.is_exclusive = true,
            Role::Not | Role::No if in_condition => self.clause.is_hedged = true,
            Role::Must | Role::May | Role::Prefer | Role::Omit if in_condition => {
                self.clause.limits.push(*word)
            }
            Role::Not => {
                // What something "does not" do is a fact.
                self.is_void |=
                    self.previous == Some(Role::Describes) && next.is_some_and(|next| next.commands);
                let follows_order =
                    matches!(self.previous, Some(Role::Auxiliary | Role::Must | Role::Prefer | Role::May));
                self.is_void |=
                    !(follows_order || before_order || (is_first && self.previous != Some(Role::Describes)));
                // "Commits not following the format" names a fault.
                self.is_void |= !word.is_russian
                    && matches!(self.previous, Some(Role::Word | Role::Verb))
                    && next.is_some_and(|next| !next.commands);
                self.negated = true;
                self.mark(Force::Orders);
            }
            Role::No => {
                self.is_void |= !self.clause.subject.is_empty() || self.clause.label.len() > 2;
                self.began_with_no = true;
                self.negated = true;
                self.mark(Force::Orders);
            }
            Role::Never => {
                self.negated = true;
                self.mark(if word.concept.starts_with("don") || is_sign(word) {
                    Force::Orders
                } else {
                    Force::Absolute
                });
            }
            Role::Always | Role::Must => {
                self.mark(if is_sign(word) { Force::Orders } else { Force::Absolute })
            }
            Role::Prefer => self.mark(Force::Prefers),
            Role::May => self.mark(Force::Permits),
            Role::Avoid | Role::Forbid => {
                self.reversed = true;
                self.mark(if word.role == Role::Avoid { Force::Prefers } else { Force::Absolute });
            }
            Role::Omit => {
                self.reversed = true;
                if is_first || !word.concept.ends_with("ed") {
                    self.clause.force = self.clause.force.max(Force::Orders);
                }
            }
            Role::Describes => {
                // A negative fact, such as "does not", orders nothing.
                let is_fact = !before_order || next.is_some_and(|next| next.commands);
                self.is_void |= (word.concept.ends_with("n't") && is_fact) || word.concept == "cannot";
                self.negated |= word.concept.ends_with("n't");
            }
            Role::Or | Role::Comma | Role::And if !self.in_limit && !is_first => {
                self.clause.subject.push(Word { role: Role::Or, ..*word });
            }
            Role::Word | Role::Verb | Role::Use | Role::Add | Role::Run => self.content(word, is_first),
            _ => {}
        }
        self.previous = Some(word.role);
    }

    fn content(&mut self, word: &Word, is_first: bool) {
        let is_light = !matches!(word.role, Role::Word | Role::Verb);
        // Russian sets no comma after an opening "in tests", and its verb may stand anywhere.
        let is_clearly_verb = word.commands && (is_light || word.role == Role::Word);
        if word.is_russian && is_clearly_verb && self.clause.force == Force::None {
            (self.in_limit, self.clause.force) = (false, Force::Orders);
        } else if word.commands && is_first && !self.in_limit && self.clause.force == Force::None {
            self.clause.force = Force::Orders;
        }
        match () {
            () if is_light && self.in_limit => {}
            () if word.concept == "branch"
                && self.clause.words().last().is_some_and(|last| last.concept == "main") => {}
            () if is_light && self.clause.subject.is_empty() => self.clause.light_verb = Some(word.role),
            () if is_light => self.clause.light_verb = self.clause.light_verb.or(Some(word.role)),
            () if self.in_limit || word.concept == "manual" => self.clause.limits.push(*word),
            // In "handlers must have a docstring", the docstring is what is wanted, and handlers are where.
            () if self.clause.has_actor && matches!(self.previous, Some(Role::Add | Role::Use)) => {
                self.clause.limits.extend(std::mem::replace(&mut self.clause.subject, vec![*word]));
            }
            () => self.clause.subject.push(*word),
        }
    }

    fn mark(&mut self, force: Force) {
        self.clause.force = if self.is_marked { self.clause.force.max(force) } else { force };
        self.clause.has_actor |= !self.clause.subject.is_empty();
        (self.is_marked, self.in_limit) = (true, false);
    }

    fn finish(self, frame: Frame, clauses: &mut Vec<Clause>) {
        let mut clause = self.clause;
        clause.is_against = self.negated != self.reversed;
        match frame {
            _ if self.is_void => return,
            _ if self.is_marked => {}
            Frame::Forbidden => (clause.is_against, clause.force) = (!self.reversed, Force::Absolute),
            Frame::Required => clause.force = Force::Absolute,
            Frame::Mixed | Frame::Mistakes => return,
            Frame::Plain | Frame::Examples => {}
        }
        // "Semicolons: never" and "Mocks — forbidden"
        if clause.subject.is_empty() && self.is_marked {
            clause.subject = std::mem::take(&mut clause.label);
        }
        // "Never commit without tests" is for tests, and "commit without tests" against them.
        if let Some(from) = self.without {
            let is_order = self.negated || clause.subject.first().is_some_and(|word| word.commands);
            if !is_order || !clause.label.is_empty() {
                return;
            }
            let wanted = clause.limits.split_off(from);
            clause.limits.extend(
                std::mem::replace(&mut clause.subject, wanted)
                    .into_iter()
                    .filter(|word| word.role != Role::Or),
            );
            (clause.is_against, clause.light_verb) = (!clause.is_against, None);
        }
        // To do something with a tool is to use that tool.
        let means = self
            .means
            .filter(|from| !clause.is_against && *from < clause.limits.len() && self.without.is_none());
        let usage = means.map(|from| {
            let (limits, subject) = clause.limits.split_at(from);
            let limits = clause.subject.iter().chain(limits).copied().collect();
            Clause {
                subject: subject.to_vec(),
                limits,
                light_verb: Some(Role::Use),
                is_restated: true,
                ..clause.clone()
            }
        });
        if !clause.subject.is_empty() || !clause.limits.is_empty() {
            clauses.extend(usage.into_iter().chain([clause]));
        }
    }
}

impl Clause {
    pub fn words(&self) -> impl Iterator<Item = &Word> + Clone {
        self.label.iter().chain(&self.subject).chain(&self.limits).filter(|word| word.role != Role::Or)
    }
}
