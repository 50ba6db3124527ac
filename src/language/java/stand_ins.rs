//! Points a student's classes at the host's clock, randomness and exit in place of the JDK's.
//! This needs no native agent, so it works on every system.

use super::class_file::{ClassFile, INVOKE_SPECIAL, INVOKE_STATIC, INVOKE_VIRTUAL, Member, NEW, NOP};
use crate::common::files::Files;
use std::collections::BTreeSet;

const HOST: &str = "mazegrade/host/";
const THREAD: &str = "java/lang/Thread";

/// Classes that are final or cannot be made here, and the host's classes with the same methods.
const RENAMED: &[(&str, &str)] = &[
    ("java/util/concurrent/ThreadLocalRandom", "Chance$Local"),
    ("java/util/SplittableRandom", "Chance$Local"),
    ("java/io/Console", "Machine$Console"),
    ("javax/swing/JFrame", "Window"),
    ("javax/swing/JDialog", "Window"),
    ("java/awt/Frame", "Window"),
    ("java/awt/Window", "Window"),
];

/// Classes that are made, or extended, as the host's subclass.
const SUBCLASSED: &[(&str, &str)] =
    &[("java/util/Random", "Chance$Plain"), ("java/security/SecureRandom", "Chance$Secure")];

/// Calls, and the host's static methods that take them. A receiver becomes the first argument.
#[rustfmt::skip]
const REDIRECTED: &[(&str, &str)] = &[
    ("java/lang/Math.random()", "Chance.random()D"),
    ("java/lang/StrictMath.random()", "Chance.random()D"),
    ("java/util/Collections.shuffle(Ljava/util/List;)", "Chance.shuffle(Ljava/util/List;)V"),
    ("java/util/UUID.randomUUID()", "Chance.randomUUID()Ljava/util/UUID;"),
    ("java/util/random/RandomGenerator.getDefault()", "Chance.getDefault()Ljava/util/Random;"),
    ("java/security/SecureRandom.getInstanceStrong()", "Chance$Secure.getInstanceStrong()Ljava/security/SecureRandom;"),
    ("java/lang/System.currentTimeMillis()", "Time.currentTimeMillis()J"),
    ("java/lang/System.nanoTime()", "Time.nanoTime()J"),
    ("java/lang/Thread.sleep(J)", "Time.sleep(J)V"),
    ("java/lang/Thread.sleep(JI)", "Time.sleep(JI)V"),
    ("java/lang/Thread.sleep(Ljava/time/Duration;)", "Time.sleep(Ljava/time/Duration;)V"),
    ("java/util/concurrent/TimeUnit.sleep(J)", "Time.sleep(Ljava/util/concurrent/TimeUnit;J)V"),
    ("java/time/Instant.now()", "Time.instant()Ljava/time/Instant;"),
    ("java/time/LocalDate.now()", "Time.localDate()Ljava/time/LocalDate;"),
    ("java/time/LocalTime.now()", "Time.localTime()Ljava/time/LocalTime;"),
    ("java/time/LocalDateTime.now()", "Time.localDateTime()Ljava/time/LocalDateTime;"),
    ("java/time/OffsetDateTime.now()", "Time.offsetDateTime()Ljava/time/OffsetDateTime;"),
    ("java/time/ZonedDateTime.now()", "Time.zonedDateTime()Ljava/time/ZonedDateTime;"),
    ("java/time/Clock.systemUTC()", "Time.clock()Ljava/time/Clock;"),
    ("java/time/Clock.systemDefaultZone()", "Time.clock()Ljava/time/Clock;"),
    ("java/util/Date.<init>()", "Time.date()Ljava/util/Date;"),
    ("java/util/Calendar.getInstance()", "Time.calendar()Ljava/util/GregorianCalendar;"),
    ("java/util/GregorianCalendar.getInstance()", "Time.calendar()Ljava/util/GregorianCalendar;"),
    ("java/util/GregorianCalendar.<init>()", "Time.calendar()Ljava/util/GregorianCalendar;"),
    ("java/lang/System.exit(I)", "Machine.exit(I)V"),
    ("java/lang/System.console()", "Machine.console()Lmazegrade/host/Machine$Console;"),
    ("java/lang/Runtime.exit(I)", "Machine.exit(Ljava/lang/Runtime;I)V"),
    ("java/lang/Runtime.halt(I)", "Machine.halt(Ljava/lang/Runtime;I)V"),
    ("java/lang/Runtime.exec(Ljava/lang/String;)", "Machine.exec(Ljava/lang/Runtime;Ljava/lang/String;)Ljava/lang/Process;"),
    ("java/lang/Runtime.exec([Ljava/lang/String;)", "Machine.exec(Ljava/lang/Runtime;[Ljava/lang/String;)Ljava/lang/Process;"),
    ("java/lang/ProcessBuilder.start()", "Machine.start(Ljava/lang/ProcessBuilder;)Ljava/lang/Process;"),
];

/// A class with no room for the edits stays as it is, and its randomness escapes the seed.
pub fn put_in(classes: &Files) -> Files {
    let extends_thread = |class: &ClassFile| {
        class.operand(ClassFile::SUPERCLASS).and_then(|index| class.class_at(index)).as_deref()
            == Some(THREAD)
    };
    let all = classes.values().filter_map(|bytes| ClassFile::read(bytes));
    let threads: BTreeSet<String> = all.filter(extends_thread).filter_map(|class| class.name()).collect();
    let rewritten = |bytes: &Vec<u8>| rewrite(bytes, &threads).unwrap_or_else(|| bytes.clone());
    classes.iter().map(|(name, bytes)| (name.clone(), rewritten(bytes))).collect()
}

/// Whether the host takes this call.
pub fn is_redirected(member: &Member) -> bool {
    target_of(member).is_some() || RENAMED.iter().any(|(class, _)| member.owner == *class)
}

fn rewrite(bytes: &[u8], threads: &BTreeSet<String>) -> Option<Vec<u8>> {
    let mut class = ClassFile::read(bytes)?;
    for (old, new) in RENAMED {
        class.rename_class(old, &format!("{HOST}{new}"))?;
    }
    let instructions = class.instructions()?;
    for (old, new) in SUBCLASSED {
        subclass(&mut class, &instructions, old, &format!("{HOST}{new}"))?;
    }
    for mut member in class.members() {
        // An inherited `sleep` is called under the subclass's name.
        if threads.contains(&member.owner) {
            member.owner = THREAD.to_owned();
        }
        if let Some(target) = target_of(&member) {
            redirect(&mut class, &instructions, member.index, target)?;
        }
    }
    Some(class.write())
}

fn target_of(member: &Member) -> Option<&'static str> {
    let call = format!("{}.{}{}", member.owner, member.name, member.descriptor);
    REDIRECTED.iter().find(|(old, _)| call.starts_with(old)).map(|(_, new)| *new)
}

fn subclass(class: &mut ClassFile, instructions: &[usize], old: &str, new: &str) -> Option<()> {
    let mut constructors = class.members();
    constructors.retain(|member| member.owner == old && member.name == "<init>");
    if constructors.is_empty() {
        return Some(());
    }
    let new = class.add_class(new)?;
    for constructor in constructors {
        class.set_owner(constructor.index, new);
    }
    let creations = instructions.iter().filter(|&&at| class.body[at] == NEW).map(|at| at + 1);
    for at in creations.chain([ClassFile::SUPERCLASS]).collect::<Vec<_>>() {
        if class.class_at(class.operand(at)?)? == old {
            class.set_operand(at, new);
        }
    }
    Some(())
}

fn redirect(class: &mut ClassFile, instructions: &[usize], old: u16, target: &str) -> Option<()> {
    let (owner, method) = target.split_once('.')?;
    let (name, descriptor) = method.split_at(method.find('(')?);
    let new = class.add_method(&format!("{HOST}{owner}"), name, descriptor)?;
    class.redirect_handles(old, new);
    for (position, &at) in instructions.iter().enumerate() {
        if class.operand(at + 1) != Some(old) {
            continue;
        }
        match (class.body[at], position.checked_sub(2).map(|earlier| instructions[earlier])) {
            (INVOKE_STATIC | INVOKE_VIRTUAL, _) => {}
            // With no arguments, `new` and `dup` come just before the constructor. A factory needs neither.
            (INVOKE_SPECIAL, Some(creation)) if class.body[creation] == NEW => {
                class.body[creation..at].fill(NOP)
            }
            _ => continue,
        }
        class.body[at] = INVOKE_STATIC;
        class.set_operand(at + 1, new);
    }
    Some(())
}
