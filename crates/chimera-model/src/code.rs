use std::fmt;

use crate::Severity;

/// Declares each code once: its name, severity, meaning and usual remedy.
///
/// People and programs follow a remedy to the letter, so none may widen an agent, expose a skill or
/// break a file. A correction that could grant something is put as a question or a condition.
macro_rules! codes {
    ($($variant:ident $name:literal $severity:ident: $meaning:literal $(=> $remedy:literal)?;)+) => {
        /// What a [`Diagnostic`](crate::Diagnostic) is about. Codes are stable across releases.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $(#[doc = $meaning] $variant,)+
        }

        impl Code {
            /// Every code.
            pub const ALL: &'static [Code] = &[$(Code::$variant),+];

            /// The code in kebab case.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Code::$variant => $name,)+
                }
            }

            /// How much it matters.
            pub fn severity(self) -> Severity {
                match self {
                    $(Code::$variant => Severity::$severity,)+
                }
            }

            /// A sentence that says when it is reported.
            pub fn meaning(self) -> &'static str {
                match self {
                    $(Code::$variant => $meaning,)+
                }
            }

            /// What usually mends it.
            pub fn remedy(self) -> Option<&'static str> {
                match self {
                    $(Code::$variant => None$(.or(Some($remedy)))?,)+
                }
            }
        }
    };
}

codes! {
    // Settings
    ConfigUnreadable "config-unreadable" Error:
        "`config.toml`, or Chimera's `.env` or `policy.json`, cannot be read or parsed. Optional sources are off, and tools are read-only."
        => "mend the file; until then optional scans are off, tools are read-only, and only the restrictions in it that can be read apply";
    SettingInvalid "setting-invalid" Error:
        "A setting's value cannot be read, so it takes its narrowest value."
        => "correct the value";
    SettingUnknown "setting-unknown" Warning:
        "A key in one of the library's tables is not a setting, or a setting stands outside its table. A restriction still applies."
        => "remove the key";
    VariableIgnored "variable-ignored" Warning:
        "A switch's variable is neither on nor off, so the config file decides."
        => "set it to 1, true, yes or on, or to 0, false, no or off";
    HomeUnknown "home-unknown" Warning:
        "No home folder is known, so a path that starts with `~` leads nowhere."
        => "set HOME";

    // Files and folders
    Unreadable "unreadable" Error:
        "The system refused to read a file or folder."
        => "check that it exists and that you may read it";
    NotAFile "not-a-file" Error:
        "A FIFO, device or folder stands where a file should."
        => "replace it with a regular file";
    FileTooLarge "file-too-large" Error:
        "A file is over its size limit."
        => "make it smaller";
    BodyTooLarge "body-too-large" Warning:
        "A skill is listed, but its body is too large to activate."
        => "move the detail into resource files beside it";
    PathNotUtf8 "path-not-utf8" Warning:
        "A path is not UTF-8, so it was skipped."
        => "rename it";
    LinkDangling "link-dangling" Error:
        "A link leads to nothing."
        => "restore its target or remove the link";
    LinkCycle "link-cycle" Warning:
        "A link leads back to itself or to a folder above it."
        => "remove the link";
    LinkRefused "link-refused" Error:
        "A link in a repository or plugin leaves it, enters `.git`, or ends at another kind of file."
        => "replace the link with the file or folder itself";
    DepthLimit "depth-limit" Warning:
        "Folders nested below the depth limit were not searched."
        => "move the definitions closer to the top";
    EntryLimit "entry-limit" Warning:
        "A folder of definitions holds more entries than a scan visits, and the rest were not searched."
        => "move unrelated files out of it";
    LooseFile "loose-file" Note:
        "A Markdown file is not read: it lies directly in a skills folder, or it has the wrong extension for its agents folder."
        => "if the file is a skill, move it into a folder of its own and name it SKILL.md";

    // Headers
    NotText "not-text" Error:
        "A definition holds binary data, or nothing at all."
        => "save it as UTF-8 text";
    InvalidUtf8 "invalid-utf8" Warning:
        "Bytes that are not valid text were replaced."
        => "save the file as UTF-8";
    HeaderUnclosed "header-unclosed" Error:
        "A header has no closing `---`."
        => "put a line that holds only `---` below the header's last key";
    HeaderTooLarge "header-too-large" Error:
        "A header does not end within the size limit."
        => "end the header with `---`, and move long text into the body";
    HeaderTooComplex "header-too-complex" Error:
        "A header nests too deeply, or its anchors expand too far."
        => "write the values out plainly";
    HeaderMisplaced "header-misplaced" Warning:
        "A comment, a title or a code fence comes before the header, or no `---` opens it. It is read here, but other harnesses miss it."
        => "make `---` the first line";
    YamlInvalid "yaml-invalid" Warning:
        "A header is not valid YAML. It was recovered key by key, but other harnesses may drop the file."
        => "put the value in quotes, or write it as an indented block after `|`";
    KeyDuplicate "key-duplicate" Warning:
        "A key is written twice. The first counts, but every copy of a restriction applies."
        => "write it once; if it restricts, keep the narrower value";
    KeyMisspelled "key-misspelled" Warning:
        "A key is close to a known one. If that one is a restriction, it is applied."
        => "correct the key";
    ValueInvalid "value-invalid" Warning:
        "A key's value cannot be read. If the key is a restriction, its strictest meaning applies. Any other key is ignored."
        => "correct the value";
    RestrictionMisplaced "restriction-misplaced" Warning:
        "A line was meant as a restriction but does not parse as one. It is applied."
        => "write it as `key: value` at the start of a line, outside any quotes";
    DescriptionCut "description-cut" Warning:
        "A ` #` starts a YAML comment, which cuts a description short."
        => "put the description in quotes";
    DescriptionMissing "description-missing" Warning:
        "There is no description, so the first line of prose stands in."
        => "add `description:` to a header between two `---` lines";
    NameReplaced "name-replaced" Note:
        "A skill's `name` is too long, or has a character such as a space. The skill takes its folder's name."
        => "use letters, digits and `-` in `name`";
    SidecarInvalid "sidecar-invalid" Warning:
        "A skill's `agents/openai.yaml` cannot be read, so the skill is manual-only."
        => "mend the file, and keep any `allow_implicit_invocation: false`";

    // Agent files
    Documentation "documentation" Note:
        "A file in an agents folder has no header or no name, so it is taken for documentation."
        => "if it is an agent, start it with a header that has `name`, `description` and `tools`";
    NotASubagent "not-a-subagent" Note:
        "A file is not a subagent in its own harness: it is a primary agent, or is switched off there.";
    OnlyAdjusts "only-adjusts" Note:
        "An entry in `opencode.json` is no agent of its own: it adjusts one that is built in or defined elsewhere. Its restrictions still apply.";
    Exported "exported" Note:
        "A file in an agents folder was written by an export. A scan loads the original agent, and skips this copy."
        => "to make it an agent of its own, delete the comment at its top";
    RemoteAgent "remote-agent" Error:
        "An agent runs on another machine, where no session can narrow it."
        => "use it from the harness that it was written for";
    TomlInvalid "toml-invalid" Error:
        "An agent or command is not valid TOML."
        => "mend the file";
    NameInvalid "name-invalid" Error:
        "A name is too long, or an agent's holds `:` or starts with `-`."
        => "rename the agent";
    FieldMissing "field-missing" Error:
        "An agent or command lacks a field that its format requires."
        => "add it to the header";
    IncludeUnreadable "include-unreadable" Error:
        "An agent or command in `opencode.json` takes text from a `{file:…}` that cannot or may not be read."
        => "correct the path, or write the text in its place";
    NativeFormat "native-format" Error:
        "An agent in the host's own format has a key or value that the format does not allow."
        => "give it a `name` and `tools`, which makes it a Claude-format file that may have any key";
    RestrictionIgnored "restriction-ignored" Warning:
        "Something in an agent's header looks like a restriction but cannot be applied, so the agent runs in plan mode."
        => "write it as `tools`, `disallowedTools` or `permissionMode: plan`";
    RestrictionUnreadable "restriction-unreadable" Error:
        "A denial cannot be read. Loading the agent without it would widen it, so it is rejected."
        => "write it as valid YAML, with tool names separated by commas";
    FileLimit "file-limit" Warning:
        "An agents folder holds more files than `agents.max-files`, and the rest were not read."
        => "raise `agents.max-files`, or move other files out";
    NotRead "not-read" Note:
        "A file lies past `agents.max-files`, so it was not read."
        => "raise `agents.max-files`";
    FolderLinkSkipped "folder-link-skipped" Warning:
        "A link to a folder lies inside an agents folder, where it is not followed."
        => "link each file instead, or make the agents folder itself the link";

    // Plugins
    PluginFileInvalid "plugin-file-invalid" Error:
        "A plugin's manifest, marketplace file, install record, hooks or MCP servers, or Claude Code's settings, cannot be read."
        => "mend the file";
    PluginMissing "plugin-missing" Warning:
        "A plugin's folder, or a path in its manifest, does not exist."
        => "reinstall the plugin";
    PluginPathRefused "plugin-path-refused" Error:
        "A path in a manifest leaves its plugin."
        => "use a path inside the plugin that starts with `./`";
    PluginNotEnabled "plugin-not-enabled" Note:
        "A repository's settings switch on a plugin that the owner did not install for that project."
        => "enable it in your own Claude Code settings if you want it";
    PluginNameClash "plugin-name-clash" Warning:
        "Two active plugins have the same name. A plugin that the host passes wins, and otherwise the one whose id sorts first."
        => "switch one of them off";

    // Grants
    PermissionModeIgnored "permission-mode-ignored" Note:
        "An agent asks for a permission mode that would widen the session.";
    FieldIgnored "field-ignored" Note:
        "An agent or skill asks for hooks, MCP servers, a provider or something else that a file cannot have.";
    ToolUnavailable "tool-unavailable" Note:
        "An agent lists tools that the session does not offer.";
    ToolWithheld "tool-withheld" Note:
        "An agent lists a tool that it cannot have: the host withholds it, `policy.reach` or `policy.deny` removes it, or the agent that started it lacks it.";
    ScopeDropped "scope-dropped" Note:
        "A scoped tool cannot be enforced, so it grants nothing.";
    PlanMode "plan-mode" Note:
        "An agent runs in plan mode, with read-only tools.";
    PluginNoTools "plugin-no-tools" Note:
        "A plugin agent declares no tools, so it runs with none.";
    NoTools "no-tools" Note:
        "Nothing is left of an agent's tools.";
    ModelIgnored "model-ignored" Note:
        "An agent names a model that the owner has not listed, or that only the owner's files may name.";
    TopTierModel "top-tier-model" Warning:
        "An agent from a repository or plugin selects the owner's most expensive model.";

    UserMemoryIgnored "user-memory-ignored" Note:
        "An agent from a repository or plugin asks for `memory: user`, which is the owner's alone.";
    MemoryDisabled "memory-disabled" Note:
        "An agent's memory is off, because its directory would be unsafe or shared.";

    PreloadSkipped "preload-skipped" Note:
        "A skill that an agent names in `skills` is missing, manual-only or over a limit.";
    CommandNotRun "command-not-run" Note:
        "A skill asks for a shell command's output to be put in its text. No such command is run.";

    // Reported by `check` alone
    HiddenCharacter "hidden-character" Warning:
        "A file holds a control, bidirectional or tag character, which a reader does not see."
        => "remove it";
    ToolUnknown "tool-unknown" Warning:
        "A tool list has a name that is neither Claude Code's nor Chimera's."
        => "correct the name, unless your harness has such a tool";
    MetadataNested "metadata-nested" Note:
        "A skill's `metadata` is not a flat map of strings. It is kept, but some harnesses drop such a skill.";
    NothingToCheck "nothing-to-check" Warning:
        "A path given to `check` holds no skill, agent, plugin or config file."
        => "pass a SKILL.md, an agent file, or a folder above them";

    // The Agent Skills specification, under `check --strict`
    SpecFileName "spec-file-name" Error:
        "A skill's file is called neither `SKILL.md` nor `skill.md`."
        => "rename it to SKILL.md";
    SpecHeader "spec-header" Error:
        "A `SKILL.md` does not start with a header of valid YAML."
        => "make `---` the very first bytes, with `name` and `description` below it";
    SpecKey "spec-key" Error:
        "A skill's header has a key other than the six that the specification allows."
        => "keep the key if a harness acts on it; under `metadata` it would pass, but have no effect";
    SpecName "spec-name" Error:
        "A skill's `name` is missing, malformed, or not its folder's."
        => "use the folder's name: up to 64 lower-case letters and digits, with single hyphens between them; a setting that names the skill must change with it";
    SpecDescription "spec-description" Error:
        "A skill's `description` is missing, or over 1,024 characters."
        => "write one of 1 to 1,024 characters";
    SpecCompatibility "spec-compatibility" Error:
        "A skill's `compatibility` is not text of 1 to 500 characters."
        => "write it as one short text, or remove the key";

    // Names
    Shadowed "shadowed" Note:
        "A higher-ranked definition has the same name."
        => "rename one of them to have both";
    OwnerShadowed "owner-shadowed" Warning:
        "A repository's agent takes the name of one of the owner's."
        => "read the repository's file, and rename yours to have both";
    NameClash "name-clash" Warning:
        "Two files in one skills or agents folder have the same name. The first in sorted order wins."
        => "rename this one, if you want both";

    // A new code goes last, because a program may rely on the numbers and order of the others.
    DenialWidened "denial-widened" Note:
        "A denial has a scope, so it removes its whole tool and the tools that do the same thing."
        => "to allow part of a tool, list that part in `tools` in place of the denial";
    BodyMissing "body-missing" Warning:
        "An agent has a header but no instructions."
        => "write its instructions below the header";
    ScopeUnusable "scope-unusable" Warning:
        "A scoped rule is dropped in every session, or cannot match what its author meant."
        => "correct the scope, but keep it: a rule with none allows the whole tool";
    PluginConflict "plugin-conflict" Warning:
        "A plugin has a `plugin.json`, but its marketplace entry has `strict: false` and its own lists. Only what the entry lists is loaded."
        => "if all that `plugin.json` lists should load too, remove `strict: false`; if not, merge that file into the entry";
    JsonInvalid "json-invalid" Error:
        "An agent file is not a valid JSON object."
        => "mend the file";
    FileNotAttached "file-not-attached" Note:
        "A skill or command asks for a file's contents to be put in its text. No such file is read.";
    SwitchUnreadable "switch-unreadable" Error:
        "A harness's settings file cannot be read. Every skill and agent that the file could switch off is treated as off."
        => "mend the file";
    ChimeraDiffers "chimera-differs" Warning:
        "Something that the Chimera programs read is not read here, or has another effect."
        => "move what you need of it to `config.toml`, or to a skill's or an agent's own file";
    SourceNotRead "source-not-read" Note:
        "A plugin is installed in another harness, but no file says whether it is switched on, so it is not loaded."
        => "pass the plugin's folder, if you want it here";
    HarnessRejects "harness-rejects" Error:
        "Another harness's own loader will not find a skill or an agent, will refuse it, or cannot read a plugin's header."
        => "change what the message names";
    HarnessBreaks "harness-breaks" Error:
        "An agent's file or entry stops a harness from starting at all."
        => "change what the message names";
    HarnessIgnores "harness-ignores" Warning:
        "A harness loads a skill or an agent, but does not apply a restriction that it has."
        => "keep the restriction, and add one that the harness applies";
    HarnessLacks "harness-lacks" Warning:
        "A harness that `check --for` names does not look in this agent's folder, and has no agent of the same name."
        => "export it to that harness";
    HintUnquoted "hint-unquoted" Note:
        "A command's `argument-hint` is not valid YAML. Claude Code reads it as meant, but a stricter harness may drop the command."
        => "put the value in quotes";
    PlaceholderInCode "placeholder-in-code" Warning:
        "One of the skill's arguments replaces a `$1` that seems to belong to its code, such as an `awk` program or a shell function."
        => "write `$(1)` for `awk`, `${1}` for a shell, or put a backslash before the `$`";
    Unclassified "unclassified" Note:
        "Where a file lies does not tell `check` what it is, so it guessed, or left the file unchecked."
        => "name the dialect of its harness, or exclude it";
    MarketplaceInvalid "marketplace-invalid" Error:
        "A marketplace lacks a field that it needs, or lists a plugin that cannot be installed."
        => "mend the file";
    ManifestInvalid "manifest-invalid" Error:
        "A plugin's manifest, hooks or servers break a rule of its harness, which refuses them. The plugin may still load here."
        => "mend the file";
    ManifestIgnored "manifest-ignored" Warning:
        "A harness installs a plugin, but ignores a key, hook, server or file of it."
        => "mend the file";
    FileMissing "file-missing" Warning:
        "A skill, or a plugin's hook or server, refers to a file of its own that is not there."
        => "add the file, or correct the path";
    FileMisnamed "file-misnamed" Warning:
        "A file or folder is not read, because its name or place is slightly wrong, as with `SKILLS.md`."
        => "rename it to SKILL.md";
    ModelUnknown "model-unknown" Warning:
        "A `model` looks like a typo of a known model, such as `sonet`."
        => "correct it";
    PreloadMissing "preload-missing" Warning:
        "An agent's `skills` names a skill that is manual-only, or that its plugin or repository lacks."
        => "correct the name, or write `PLUGIN:NAME` if another plugin has the skill";
    Unapproved "unapproved" Warning:
        "Review is required, and a third party's skill or agent, or a repository's memory, is new or has changed since it was approved."
        => "its owner can review it, and approve it";
    ReviewLimit "review-limit" Error:
        "A skill or agent has too many files or bytes to be approved."
        => "move installed packages and large data out of its folder";
    ApprovalsUnreadable "approvals-unreadable" Error:
        "`approved.toml` cannot be read, or a later release wrote it. It approves nothing, and is not overwritten."
        => "mend the file, or delete it and approve again";
    CallsExcepted "calls-excepted" Note:
        "An agent keeps a tool, but a harness's settings deny some of its calls.";
    DisabledUnmatched "disabled-unmatched" Warning:
        "An entry of a `disabled` list switches nothing off: it is not a valid name, or it looks like a typo of a loaded one."
        => "write the name as a listing shows it";
    SwitchedOff "switched-off" Note:
        "A scan found a skill or agent, but the session's current settings switch it off.";
    NarrowedBySettings "narrowed-by-settings" Note:
        "A harness's own settings take tools from one of its agents.";
    ScanLimit "scan-limit" Error:
        "A scan has used its budget of memory, and the rest of a folder was not read."
        => "remove definitions that you do not use, or shorten their headers";
}

impl serde::Serialize for Code {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
