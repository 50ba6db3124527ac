//! The shape of a program's source, in terms that hold for every language.

mod calls;
pub mod reader;
mod slips;
mod types;

pub use calls::Calls;
pub use types::{Base, Type, Word};

use crate::model::program::Place;
use std::collections::BTreeMap;

#[derive(Debug)]
pub struct Outline {
    pub conventions: &'static Conventions,
    pub classes: Vec<Class>,
    /// Fields and globals. Locals are with their function.
    pub fields: Vec<Variable>,
    pub functions: Vec<Function>,
    /// What each other name for a type stands for.
    pub aliases: BTreeMap<String, String>,
    pub imports: Vec<Import>,
    /// Source that the parser could make nothing of.
    pub unread: Vec<Unread>,
    pub pitfalls: Vec<(Pitfall, Place)>,
    /// The first line of the program's main file.
    pub top: Option<Place>,
}

/// What a language makes of the constructs that a design check names.
#[derive(Debug)]
pub struct Conventions {
    pub naming: Naming,
    /// Words that would make good method names but are taken.
    pub keywords: &'static [&'static str],
    /// The built-in type names of each meaning, separated by spaces.
    pub types: &'static [(Word, &'static str)],
    /// A function can change a number that it was passed.
    pub has_references: bool,
    /// A free function's bare name is a value that can be called later.
    pub has_function_values: bool,
    /// A type is a class only once it has a function of its own.
    pub class_needs_functions: bool,
    /// How a constructor gives members their values, where assigning them is not the way.
    pub initializer: Option<&'static str>,
    pub has_classes: bool,
    /// An integer is a usual way to give true or false.
    pub integers_are_booleans: bool,
    /// Each field is declared, with its type.
    pub declares_fields: bool,
    /// A sentence on how to make a field private.
    pub privacy: Option<&'static str>,
}

#[derive(Clone, Copy, Debug)]
pub enum Naming {
    AsGiven,
    CamelCase,
    SnakeCase,
}

#[derive(Debug)]
pub struct Class {
    pub name: String,
    pub kind: ClassKind,
    pub parents: Vec<String>,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ClassKind {
    Class,
    /// A struct or record, which may be no more than a few values kept together.
    Record,
    /// An enum, interface, trait or namespace.
    Other,
}

#[derive(Debug)]
pub struct Variable {
    pub name: String,
    pub owner: Option<String>,
    pub storage: Storage,
    /// As written, and empty where it is inferred.
    pub type_name: String,
    pub is_constant: bool,
    pub has_initial_value: bool,
    /// It is a field that other classes are to leave alone.
    pub is_private: bool,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Storage {
    Instance,
    /// Static or global.
    Static,
    Parameter,
    Local,
}

#[derive(Debug)]
pub struct Function {
    pub name: String,
    pub owner: Option<String>,
    pub role: Role,
    /// The parameters, then the locals.
    pub variables: Vec<Variable>,
    /// The type as written.
    pub returns: String,
    /// Its body is empty, or a placeholder such as `return false;`.
    pub is_empty: bool,
    /// It has an initializer list or a struct literal.
    pub initializes: bool,
    /// In the order in which one pass through the body takes them.
    pub steps: Vec<Step>,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Main,
    Constructor,
    Ordinary,
    /// The language calls it: an operator, a destructor, `toString`.
    Implicit,
    /// The initial value of the field that it is named after, or the body of a macro.
    Expansion,
}

#[derive(Debug)]
pub struct Step {
    pub action: Action,
    pub line: usize,
    /// It is in a lambda or a method reference, so it happens at some other time.
    pub is_deferred: bool,
    offset: usize,
}

#[derive(Debug, PartialEq)]
pub enum Action {
    /// Constructing an object is a call to its class's name.
    Call {
        name: String,
        receiver: Option<String>,
    },
    /// A bare name.
    Mention(String),
    /// A name after a dot.
    Member(String),
    /// A variable, or an element of it, changes.
    Write(String),
    /// A statement of the body itself that gives a variable a literal or the value of another name.
    Set {
        name: String,
        from: Option<String>,
    },
    ReadInput,
    LoopStart,
    LoopEnd,
}

/// An `import`, `#include` or `use`.
#[derive(Debug)]
pub struct Import {
    /// The whole statement, as written.
    pub text: String,
    pub place: Place,
}

#[derive(Debug)]
pub struct Unread {
    pub place: Place,
    /// The lines around it, or `None` where it is too long to guess what it holds.
    pub text: Option<String>,
}

/// Code that builds but seldom does what a beginner meant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pitfall {
    /// `==` on strings, where that compares identities.
    StringIdentity,
    /// A line of input is compared with its line break still on.
    UntrimmedLine,
    /// A prompt with no line break, in a language that holds such text back.
    UnflushedPrompt,
    /// A random generator that is never seeded.
    NoSeed,
    /// A random generator seeded with a literal.
    ConstantSeed,
}

impl Outline {
    pub fn type_of(&self, written: &str) -> Type {
        types::parse(written, self.conventions.types, &self.aliases)
    }

    pub fn main(&self) -> Option<&Function> {
        self.functions.iter().find(|function| function.role == Role::Main)
    }

    pub fn functions_of(&self, class: &str) -> impl Iterator<Item = &Function> {
        self.functions.iter().filter(move |function| function.owner.as_deref() == Some(class))
    }

    pub fn fields_of(&self, class: &str) -> impl Iterator<Item = &Variable> {
        self.fields.iter().filter(move |field| field.owner.as_deref() == Some(class))
    }

    /// Every step of every function.
    pub fn steps(&self) -> impl Iterator<Item = (&Function, &Step)> {
        self.functions.iter().flat_map(|function| function.steps.iter().map(move |step| (function, step)))
    }
}

impl Function {
    pub fn parameters(&self) -> impl Iterator<Item = &Variable> {
        self.variables.iter().filter(|variable| variable.storage == Storage::Parameter)
    }

    /// Its parameter or local of that name.
    pub fn variable(&self, name: &str) -> Option<&Variable> {
        self.variables.iter().find(|variable| variable.name == name)
    }

    /// Whether it names a variable or a member so.
    pub fn mentions(&self, name: &str) -> bool {
        let is_it = |step: &Step| matches!(&step.action, Action::Mention(used) | Action::Member(used) if used == name);
        self.steps.iter().any(is_it)
    }

    pub fn place_of(&self, step: &Step) -> Place {
        Place { file: self.place.file.clone(), line: step.line }
    }
}

impl Step {
    /// The name that it calls.
    pub fn call(&self) -> Option<&str> {
        match &self.action {
            Action::Call { name, .. } => Some(name),
            _ => None,
        }
    }
}
