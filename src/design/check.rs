//! One entry of `[[design.CRITERION]]`, as it is written and as it is matched.

use super::wanted::Wanted;
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Written")]
pub enum Check {
    Classes {
        names: Vec<String>,
        only: bool,
    },
    Methods(Methods),
    Field {
        kind: Wanted,
        class: Option<String>,
    },
    /// What each piece of data is called in messages, and its type.
    InstanceData(BTreeMap<String, Wanted>),
    MainConstructs(String),
    Initializers,
    /// The classes.
    PrivateFields(Vec<String>),
    NeverCalls(Vec<String>),
    NeverImports(Vec<String>),
}

/// What must hold for each of some methods.
#[derive(Clone, Debug)]
pub struct Methods {
    pub names: Vec<String>,
    pub class: Option<String>,
    pub returns: Option<Wanted>,
    pub takes: Vec<Wanted>,
    pub calls: Vec<String>,
    pub called_by: Option<String>,
    pub after: Option<String>,
    pub before: Option<String>,
}

impl Check {
    /// The class that `main` belongs in, if this check implies one.
    pub fn main_class(&self) -> Option<&str> {
        match self {
            Self::MainConstructs(class) => Some(class),
            Self::Classes { names, only: true } => names.first().map(String::as_str),
            _ => None,
        }
    }

    /// The names that it looks for in the source.
    pub(super) fn names(&self) -> &[String] {
        match self {
            Self::Classes { names, .. }
            | Self::Methods(Methods { names, .. })
            | Self::PrivateFields(names) => names,
            Self::MainConstructs(class) => std::slice::from_ref(class),
            Self::Field { .. }
            | Self::InstanceData(_)
            | Self::Initializers
            | Self::NeverCalls(_)
            | Self::NeverImports(_) => &[],
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    class: Option<Names>,
    only: Option<bool>,
    method: Option<Names>,
    returns: Option<Wanted>,
    takes: Option<Vec<Wanted>>,
    calls: Option<Names>,
    called_by: Option<Name>,
    after: Option<Name>,
    before: Option<Name>,
    field: Option<Wanted>,
    #[serde(rename = "in")]
    owner: Option<Name>,
    instance_data: Option<BTreeMap<String, Wanted>>,
    main_constructs: Option<Name>,
    initializers: Option<bool>,
    private_fields: Option<Names>,
    never_calls: Option<Paths>,
    never_imports: Option<Paths>,
}

impl TryFrom<Written> for Check {
    type Error = String;

    fn try_from(written: Written) -> Result<Self, String> {
        written.refuse_stray_keys()?;
        let name = |name: Option<Name>| name.map(|name| name.0);
        let class = name(written.owner);
        let methods = written.method.map(|names| Methods {
            names: names.0,
            class: class.clone(),
            returns: written.returns,
            takes: written.takes.unwrap_or_default(),
            calls: written.calls.map(|names| names.0).unwrap_or_default(),
            called_by: name(written.called_by),
            after: name(written.after),
            before: name(written.before),
        });
        let kinds = [
            written.class.map(|names| Self::Classes { names: names.0, only: written.only == Some(true) }),
            methods.map(Self::Methods),
            written.field.map(|kind| Self::Field { kind, class }),
            written.instance_data.filter(|things| !things.is_empty()).map(Self::InstanceData),
            name(written.main_constructs).map(Self::MainConstructs),
            (written.initializers == Some(true)).then_some(Self::Initializers),
            written.private_fields.map(|classes| Self::PrivateFields(classes.0)),
            written.never_calls.map(|paths| Self::NeverCalls(paths.0)),
            written.never_imports.map(|paths| Self::NeverImports(paths.0)),
        ];
        let mut kinds = kinds.into_iter().flatten();
        match (kinds.next(), kinds.next()) {
            (Some(check), None) => Ok(check),
            _ => Err("a design check needs exactly one of `class`, `method`, `field`, `instance_data`, \
                      `main_constructs`, `initializers = true`, `private_fields`, `never_calls` and \
                      `never_imports`; a method's or field's class is `in`"
                .to_owned()),
        }
    }
}

impl Written {
    /// A key that would have no effect is a mistake.
    fn refuse_stray_keys(&self) -> Result<(), String> {
        let is_method = self.method.is_some();
        let needs = [
            ("only", self.only.is_some(), "`class`", self.class.is_some()),
            ("returns", self.returns.is_some(), "`method`", is_method),
            ("takes", self.takes.is_some(), "`method`", is_method),
            ("calls", self.calls.is_some(), "`method`", is_method),
            ("called_by", self.called_by.is_some(), "`method`", is_method),
            ("after", self.after.is_some(), "`called_by`", self.called_by.is_some()),
            ("before", self.before.is_some(), "`called_by`", self.called_by.is_some()),
            ("in", self.owner.is_some(), "`method` or `field`", is_method || self.field.is_some()),
        ];
        match needs.iter().find(|(_, is_given, _, is_met)| *is_given && !is_met) {
            Some((key, _, needed, _)) => Err(format!("`{key}` needs {needed} in the same check")),
            None => Ok(()),
        }
    }
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Name(String);

impl TryFrom<String> for Name {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let is_word = name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
        if is_word && name.contains(char::is_alphabetic) {
            Ok(Self(name))
        } else {
            Err(format!("`{name}` is not a name; write it with no parentheses, type or class"))
        }
    }
}

/// A name, or a list of them.
#[derive(Deserialize)]
#[serde(try_from = "toml::Value")]
struct Names(Vec<String>);

impl TryFrom<toml::Value> for Names {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        one_or_more(value, |name| Name::try_from(name).map(|name| name.0)).map(Self)
    }
}

/// Names that may have a library's before them, as `Arrays.sort` and `sys/time.h` do.
#[derive(Deserialize)]
#[serde(try_from = "toml::Value")]
struct Paths(Vec<String>);

impl TryFrom<toml::Value> for Paths {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        let checked = |path: String| {
            let is_plain = path.chars().all(|letter| letter.is_alphanumeric() || "_.:/+".contains(letter));
            if is_plain && path.contains(char::is_alphabetic) {
                Ok(path)
            } else {
                Err(format!(
                    "`{path}` is not a name; write it with no brackets, as in `Arrays.sort` or `string.h`"
                ))
            }
        };
        one_or_more(value, checked).map(Self)
    }
}

fn one_or_more(
    value: toml::Value,
    checked: impl Fn(String) -> Result<String, String>,
) -> Result<Vec<String>, String> {
    let name = |value| match value {
        toml::Value::String(name) => checked(name),
        _ => Err("expected a name in quotes, or a list of them".to_owned()),
    };
    match value {
        toml::Value::Array(list) if !list.is_empty() => list.into_iter().map(name).collect(),
        single => name(single).map(|name| vec![name]),
    }
}
