"""What a note, or the text around a token, makes of it. Each case has a twin that is reported."""

from tests.notes.one_change import OneChange

OLD = {"lib/old.py": "def pour_old_tea():\n    pass\n", "lib/kept.py": ""}
GONE = {"lib/old.py": None}
MOVED = {"lib": None, "pkg/pot/lib/old.py": OLD["lib/old.py"]}
PLAIN = "Edit `lib/old.py`.\n"


class Case(OneChange):
    category = "path"

    def assert_only_reported(self, silent, reported, before=OLD, after=GONE):
        """Each is a list of texts for a rule of their own, or maps file names to texts."""

        def named(notes, prefix):
            if isinstance(notes, dict):
                return notes
            return {f".claude/rules/{prefix}{n}.md": text for n, text in enumerate(notes)}

        silent, reported = named(silent, "silent"), named(reported, "reported")
        findings = self.check("", {**before, **silent, **reported}, after)
        self.assertEqual(sorted(found["file"] for found in findings), sorted(reported))


class Genre(Case):
    def test_a_note_that_says_it_is_retired(self):
        silent = ["> This skill is deprecated.", "**DEPRECATED**: see the wiki.", "本文档已废弃"]
        reported = ["- Deprecated: the wiki", "**Deprecated:** v1.", "Archived mail is kept."]
        reported += ["If this file is obsolete, mend it.", "`old/` is kept for historical reasons."]
        reported += ["The v1 routes are\ndeprecated. Use v2.", "- DEPRECATED: the wiki"]
        self.assert_only_reported(
            *([f"{text}\n\n{PLAIN}" for text in texts] for texts in (silent, reported))
        )
        self.findings("--all")
        reasons = [claim["reason"] for claim in self.result["unverified_claims"]]
        self.assertIn("the note says that it is no longer in force", reasons)

    def test_a_folder_of_retired_skills_or_of_reports(self):
        silent = (".claude/skills-deprecated/a/SKILL.md", ".claude/docs/analysis/ci.md")
        reported = (".claude/skills/analysis/SKILL.md", "lib/deprecated/v1/AGENTS.md")
        self.assert_only_reported(dict.fromkeys(silent, PLAIN), dict.fromkeys(reported, PLAIN))

    def test_a_record_of_past_work(self):
        dated = f"**Date**: 3 May 2025\n\n{PLAIN}"
        silent = {
            ".claude/docs/a.md": dated,
            ".claude/docs/b.md": f"This document summarizes the fixes to CI.\n\n{PLAIN}",
        }
        reported = dict.fromkeys(("CLAUDE.md", "memory-bank/a.md", "a/docs/AGENTS.md"), dated)
        reported[".claude/docs/c.md"] = f"---\ndate: 2025-05-03\n---\n{PLAIN}"
        self.assert_only_reported(silent, reported)

    def test_a_suggested_layout(self):
        said = ("Feel free to rename this.", "This is an example layout.", "Just a sample layout.")
        said += ("It is a suggested structure.", "It is a proposed layout.")
        self.assert_only_reported([f"{PLAIN}\n{text}\n" for text in said], [PLAIN])

    def test_a_shipped_skill_whose_paths_mostly_fail_is_about_its_users(self):
        files = {f"src/{name}.py": name for name in "abcd"}
        silent = {"skills/a/SKILL.md": " ".join(f"`{path}`" for path in files)}
        reported = {"skills/b/SKILL.md": "`src/a.py`"}
        self.assert_only_reported(silent, reported, files, dict.fromkeys(files))

    def test_a_note_among_resources_is_for_other_projects(self):
        note, files = "Read `.tea/rules.md`.\n", {".tea/rules.md": "x"}
        silent, reported = {"resources/agents/AGENTS.md": note}, {"agents/AGENTS.md": note}
        self.assert_only_reported(silent, reported, files, dict.fromkeys(files))


class Illustrations(Case):
    def test_an_instance(self):
        silent = ["Give a file, e.g. `lib/old.py`.\n", "给一个文件，例如 `lib/old.py`。\n"]
        reported = [f"For drinks{e} edit `lib/old.py`.\n" for e in (" (e.g. tea)", ", e.g. tea,")]
        self.assert_only_reported(silent, reported)

    def test_a_file_that_any_project_may_have(self):
        files = {"pom.xml": ""}
        silent, reported = ["Look for `pom.xml`.\n"], ["Edit `pom.xml`.\n"]
        self.assert_only_reported(silent, reported, files, dict.fromkeys(files))

    def test_a_style_of_naming(self):
        table = "\n\n| Kind | Name |\n|---|---|\n| module | `lib/old.py` |\n"
        silent = ["Files are snake_case (`lib/old.py`).\n", f"## Naming{table}"]
        silent += ["## File naming\n\n- Be brief: `lib/old.py`\n"]
        reported = [f"## Layout and naming{table}", "Keys become camelCase in `lib/old.py`.\n"]
        self.assert_only_reported(silent, reported)

    def test_something_to_say(self):
        silent = ['Ask "why does lib/old.py fail today" first.\n']
        on_error = 'On "No tea. Try again" open `lib/old.py` and look for "retry".\n'
        self.assert_only_reported(silent, ['Open "lib/old.py" first.\n', on_error])

    def test_a_scenario(self):
        silent = [f"## Example 2: a typo\n\n{PLAIN}", f"Example finding:\n\n- a\n  - {PLAIN}"]
        silent += [f"## Example\n\n{PLAIN}"]
        self.assert_only_reported(silent, [f"# Example report service\n\n{PLAIN}"])

    def test_writing_in_a_plain_fence(self):
        silent = ["1. [minor] lib/old.py:3 - a typo", "Read file: lib/old.py"]
        reported = ["- lib/old.py (the pot)", "python lib/old.py"]
        self.assert_only_reported(
            *([f"```\n{t}\n```\n" for t in own] for own in (silent, reported))
        )

    def test_the_message_of_a_commit(self):
        quoted = 'git commit -m "Fix a typo\n\nin lib/old.py"'
        heredoc = 'gh pr create --body "$(cat <<\'EOF\'\nsay "hi" in lib/old.py\nEOF\n)"'
        reported = ['git commit -m "Fix a typo" lib/old.py', f"{heredoc}\nvi lib/old.py"]
        reported += ['git commit -m "Fix\n```\n\n```sh\nvi lib/old.py']
        self.assert_only_reported(
            *([f"```sh\n{t}\n```\n" for t in own] for own in ([quoted, heredoc], reported))
        )

    def test_a_prefix_for_branches(self):
        silent = ["Start a branch with `fix/` or `lib/`.\n", "Branch names:\n- `lib/`\n"]
        self.assert_only_reported(silent, ["See `lib/`, on `fix/a`.\n"], after={"lib": None})


class Disowned(Case):
    def test_what_to_take_away(self):
        silent = ["- [ ] Remove `lib/old.py`\n", "- `lib/old.py` → `lib/kept.py`\n"]
        flows = ["- `lib/old.py` → `a` → `b`\n", "- Built as `lib/old.py` → `out`\n"]
        self.assert_only_reported(silent, flows)

    def test_a_list_of_bans(self):
        reported = [f"## Never\n\n- Copy code. {PLAIN}"]
        self.assert_only_reported(["## Never\n\n- Commit `lib/old.py`\n"], reported)

    def test_a_section_on_the_past(self):
        titles = ("[1.2.0]", "Legacy pattern", "Before", "Recent file changes", "Porting")
        silent = [f"## {title}\n\n{PLAIN}" for title in titles]
        silent += ["| 3.x | now |\n|---|---|\n| `lib/old.py` | a |\n", "Fixed in `lib/old.py`.\n"]
        self.assert_only_reported(silent, [f"## Before you push\n\n{PLAIN}"])

    def test_a_comment_that_says_not_to(self):
        silent, reported = (
            f"```sh\n# {t}\nvi lib/old.py\n```\n" for t in ("WRONG - no", "Old-timers")
        )
        self.assert_only_reported([silent], [reported])

    def test_what_may_not_be_there(self):
        silent = ["If you have a `lib/old.py`, run it.\n", "Run `lib/old.py` if present.\n"]
        silent += ["Otherwise fall back to `lib/old.py`.\n"]
        self.assert_only_reported(silent, ["If you have questions see `lib/old.py`.\n"])


class Bases(Case):
    def test_the_note_gives_the_new_folder_elsewhere(self):
        intro = "# Pot\n\nAll of it is in `pkg/pot`.\n\n# Work\n\n"
        reported = [PLAIN, f"{intro}```sh\nvi lib/old.py\n```\n"]
        self.assert_only_reported([intro + PLAIN], reported, after=MOVED)

    def test_each_package_has_one_now(self):
        self.assert_only_reported([PLAIN], [], after=MOVED | {"pkg/cup/lib/old.py": ""})

    def test_an_import_alias_follows_its_folder(self):
        self.assert_only_reported(["`@/lib/old`\n"], ["`lib/old`\n"], after=MOVED)


class NeverHeld(Case):
    def assert_only_wrong(self, silent, reported, files=OLD):
        self.assert_only_reported(silent, reported, files, {})

    def test_a_near_miss_in_what_is_no_command(self):
        silent = ['`{"path": "lib/olds.py", "n": 1}`\n', "```\n/load lib/olds.py\n```\n"]
        self.assert_only_wrong(silent, ["```\nE2E=1 vi lib/olds.py\n```\n"])

    def test_running_text(self):
        silent = ["See web/env.ts now.\n", "- `lib/` has Old.py\n", "`lib/kept.py/old.py`\n"]
        reported = ["See `web/env.ts` now.\n", "- `lib/` has `Old.py`\n"]
        self.assert_only_wrong(silent, reported, {**OLD, "web/src/env.ts": ""})

    def test_a_blank_to_fill_in(self):
        files = {"lib/__init__.py": ""}
        silent = ["`from lib.x import y`\n", "`python lib/mytest.py`\n"]
        silent += ["`from lib.module import y`\n", "`python lib/script.py`\n"]
        self.assert_only_wrong(silent, ["`from lib.pot import y`\n", "`python lib/a.py`\n"], files)

    def test_an_ending_of_names(self):
        reported = ["- `lib/` has `tests.go`\n"]
        self.assert_only_wrong(["- `lib/` has `_test.go`\n"], reported, {"lib/test/a.go": ""})

    def test_what_is_vendored_on_demand(self):
        files = {"vendor/a/b.go": "", "lib/a/b.go": ""}
        self.check("", files, dict.fromkeys(files))
        self.repo.commit({"AGENTS.md": "Read `vendor/a/b.go` and `lib/a/b.go`.\n"})
        self.assertEqual([found["token"] for found in self.findings()], ["lib/a/b.go"])

    def test_a_heading_that_ends_in_a_number(self):
        titles = "\n\n## Brew (pass 2)\n\n## Pour\n\n## Pour\n"
        silent = [f"[a](#brew-pass-2), [b](#pour-1){titles}"]
        self.assert_only_wrong(silent, [f"[a](#brew-pass-3){titles}"])

    def test_a_stand_in_for_a_library(self):
        files = {"tests/stubs/kettle/__init__.py": "", "src/pot/__init__.py": ""}
        self.assert_only_wrong(["`import kettle.lid`\n"], ["`import pot.lid`\n"], files)

    def test_links_that_lead_out_of_the_tree(self):
        silent = ["[All](../../releases)\n", "Write \\[a\\](./a.md).\n"]
        self.assert_only_wrong(silent, ["[All](../../releases.md)\n"])

    def test_links_that_hold_once_shipped(self):
        silent = {"assets/AGENTS.md": "[a](a.md)\n", "skills/a/SKILL.md": "[a](api/a.md)\n"}
        reported = {"skills/b/SKILL.md": "[a](a.md)\n", "skills/c/SKILL.md": "[a](dcs/a.md)\n"}
        self.assert_only_wrong(silent, reported, {"skills/c/docs/a.md": ""})


class Names(Case):
    category = "symbol"

    def test_a_field_in_running_text_may_be_a_librarys(self):
        before = {"a.ts": "interface Step {\n  teaCalls?: number;\n}\nfunction pourTea() {}\n"}
        reported = ["Read `teaCalls`.\n", "Then call pourTea on it.\n"]
        self.assert_only_reported(["Read teaCalls on it.\n"], reported, before, {"a.ts": ""})

    def test_a_guide_to_migrating(self):
        note = "Call `pour_old_tea()`.\n"
        silent = {f".claude/skills/migrate-to-v2/{name}.md": note for name in ("SKILL", "steps")}
        reported = dict.fromkeys((".claude/rules/db_migrate.md", "migration/AGENTS.md"), note)
        self.assert_only_reported(silent, reported)
        self.category = "path"
        self.assert_only_reported([], {".claude/rules/upgrade.md": PLAIN})

    def test_the_name_of_a_style(self):
        before = {"a.py": "SCREAMING_SNAKE_CASE = 1\nPOT_CASE = 2\n"}
        self.assert_only_reported(["`SCREAMING_SNAKE_CASE`"], ["`POT_CASE`"], before, {"a.py": ""})

    def test_a_fence_inside_a_fence(self):
        nest = "```\nx\n```console\ny\n```\n```\n\n"
        said = "Then call `pour_old_tea`.\n"
        stray = f"```\n```sh\n```\n\n{said}\n```\nx\n```\n"
        self.assert_only_reported([f"```\n```sh\n```\n{said}```\n"], [nest + said, stray])
