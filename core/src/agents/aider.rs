//! Aider. It loads only what its config names.

use super::prelude::*;

pub(super) static ADAPTER: Adapter = Adapter {
    id: "aider",
    name: "Aider",
    version: "commit 5dc9490",
    evidence: Evidence::Source,
    note: "A config in your home folder can name files too.",
    own: &[".aider.conf.yml"],
    looks_for: &[&[CONFIG]],
    load,
    ..Adapter::BASE
};

const READ: &str = "read";
const CONFIG: Place = Place::settings(".aider.conf.yml", &[Key::new(READ, Role::FilesAnywhere(None))]);

fn load(l: &mut Loader<'_>) {
    let (cwd, git_root) = (l.cwd, l.ancestors_in_git().swap_remove(0));
    let Some(config) = [cwd, &git_root].into_iter().find_map(|folder| l.settings(folder, &CONFIG)) else {
        return;
    };
    // Entries start from the start folder, not from the config, and are kept in a set.
    l.unordered(|l| {
        for path in l.required_paths_in(config, READ).into_iter().filter_map(|written| cwd.join(written)) {
            for file in l.open(&path, false).into_iter().chain(l.inventory.files_below(&path)) {
                l.send(
                    &Delivery::whole("read-only files"),
                    &file,
                    Why::Configured { by: config.path.clone() },
                );
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use crate::testing::{audit, loads};

    #[test]
    fn entries_start_from_the_start_folder() {
        let project = audit(&[
            (".aider.conf.yml", "read: [CONVENTIONS.md, notes]"),
            ("CONVENTIONS.md", "c"),
            ("notes/a.txt", "n"),
            ("AGENTS.md", "a"),
            ("sub/x", ""),
        ]);
        assert_eq!(loads(&project, "aider", ".", ""), "CONVENTIONS.md notes/a.txt");
        assert_eq!(loads(&project, "aider", "sub", ""), "");
    }
}
