//! A check as a line of a rubric.

use super::check::{Check, Methods};
use super::names::listed;
use super::wanted::Wanted;

impl Check {
    pub fn about(&self) -> String {
        match self {
            Self::Classes { names, only } => {
                let noun = if names.len() == 1 { "class" } else { "classes" };
                format!(
                    "The program has the {noun} {}{}",
                    quoted(names),
                    if *only { ", and no other" } else { "" }
                )
            }
            Self::Methods(methods) => about_methods(methods),
            Self::Field { kind, class: Some(class) } => format!("A field of `{class}` is {kind}"),
            Self::Field { kind, class: None } => format!("A field is {kind}"),
            Self::InstanceData(things) => {
                format!(
                    "One class holds {} as instance data",
                    listed(things.keys().map(|name| format!("the {name}")))
                )
            }
            Self::MainConstructs(class) => {
                format!("`main` only prints and constructs a `{class}`, whose constructor runs the program")
            }
            Self::Initializers => "Constructors set members with initializers".to_owned(),
            Self::PrivateFields(classes) => format!("The fields of {} are private", quoted(classes)),
            Self::NeverCalls(names) | Self::NeverImports(names) => {
                format!("The program does without the library's {}", quoted(names))
            }
        }
    }
}

fn about_methods(methods: &Methods) -> String {
    let Methods { names, class, returns, takes, calls, called_by, after, before } = methods;
    let mut usage =
        called_by.as_ref().map_or("is used".to_owned(), |caller| format!("is called by `{caller}`"));
    usage.extend(after.iter().map(|earlier| format!(" after `{earlier}`")));
    usage.extend(before.iter().map(|later| format!(" before `{later}`")));
    let demands = [
        class.as_ref().map(|class| format!("is in `{class}`")),
        (!takes.is_empty()).then(|| format!("takes {}", listed(takes.iter().map(Wanted::to_string)))),
        returns.as_ref().map(|wanted| format!("returns {wanted}")),
        (!calls.is_empty()).then(|| format!("calls {}", quoted(calls))),
        Some(usage),
    ];
    let subject = if names.len() == 1 { "The method" } else { "Each of the methods" };
    format!("{subject} {} {}", quoted(names), listed(demands.into_iter().flatten()))
}

fn quoted(names: &[String]) -> String {
    listed(names.iter().map(|name| format!("`{name}`")))
}
