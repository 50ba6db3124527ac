//! Just enough of the class file format (JVMS chapter 4) to see what a class calls and to point
//! those calls elsewhere. Every edit keeps each instruction where it was.

pub const NOP: u8 = 0x00;
pub const INVOKE_VIRTUAL: u8 = 0xb6;
pub const INVOKE_SPECIAL: u8 = 0xb7;
pub const INVOKE_STATIC: u8 = 0xb8;
pub const NEW: u8 = 0xbb;

const UTF8: u8 = 1;
const CLASS: u8 = 7;
const FIELD: u8 = 9;
const METHOD: u8 = 10;
const INTERFACE_METHOD: u8 = 11;
const NAME_AND_TYPE: u8 = 12;
const METHOD_HANDLE: u8 = 15;
const HANDLE_OF_STATIC: u8 = 6;

pub struct ClassFile {
    /// The magic number and version.
    head: Vec<u8>,
    /// Each constant as stored, tag first. Index 0, and the one after a long or double, are empty.
    pool: Vec<Vec<u8>>,
    /// All that follows the pool.
    pub body: Vec<u8>,
}

/// A field or method that a class refers to.
pub struct Member {
    pub index: u16,
    pub owner: String,
    pub name: String,
    pub descriptor: String,
}

impl ClassFile {
    pub fn read(bytes: &[u8]) -> Option<Self> {
        let mut pool = vec![Vec::new()];
        let mut at = 10;
        while pool.len() < number(bytes, 8, 2)? {
            let tag = *bytes.get(at)?;
            let length = match tag {
                UTF8 => 3 + number(bytes, at + 1, 2)?,
                CLASS | 8 | 16 | 19 | 20 => 3,
                METHOD_HANDLE => 4,
                3 | 4 | FIELD..=NAME_AND_TYPE | 17 | 18 => 5,
                5 | 6 => 9,
                _ => return None,
            };
            pool.push(bytes.get(at..at + length)?.to_vec());
            if length == 9 && tag != UTF8 {
                pool.push(Vec::new());
            }
            at += length;
        }
        Some(Self { head: bytes[..8].to_vec(), pool, body: bytes[at..].to_vec() })
    }

    pub fn write(&self) -> Vec<u8> {
        [&self.head, &(self.pool.len() as u16).to_be_bytes()[..], &self.pool.concat(), &self.body].concat()
    }

    pub fn uses_preview(&self) -> bool {
        self.head[4..6] == [0xff, 0xff]
    }

    pub fn name(&self) -> Option<String> {
        self.class_at(self.operand(2)?)
    }

    /// Where in the body the superclass is named.
    pub const SUPERCLASS: usize = 4;

    /// The pool index that is stored at this place of the body.
    pub fn operand(&self, at: usize) -> Option<u16> {
        Some(number(&self.body, at, 2)? as u16)
    }

    pub fn set_operand(&mut self, at: usize, index: u16) {
        self.body[at..at + 2].copy_from_slice(&index.to_be_bytes());
    }

    pub fn class_at(&self, index: u16) -> Option<String> {
        self.text_at(self.link(index, 1)?)
    }

    /// Every name, descriptor and string literal.
    pub fn texts(&self) -> impl Iterator<Item = &[u8]> {
        self.pool.iter().filter(|constant| constant.first() == Some(&UTF8)).map(|constant| &constant[3..])
    }

    pub fn members(&self) -> Vec<Member> {
        let member = |index: u16| {
            matches!(*self.pool[usize::from(index)].first()?, FIELD..=INTERFACE_METHOD).then_some(())?;
            let signature = self.link(index, 3)?;
            Some(Member {
                index,
                owner: self.class_at(self.link(index, 1)?)?,
                name: self.text_at(self.link(signature, 1)?)?,
                descriptor: self.text_at(self.link(signature, 3)?)?,
            })
        };
        (0..self.pool.len() as u16).filter_map(member).collect()
    }

    /// Puts one class in the place of another, in every name and descriptor.
    pub fn rename_class(&mut self, old: &str, new: &str) -> Option<()> {
        for constant in self.pool.iter_mut().filter(|constant| constant.first() == Some(&UTF8)) {
            match std::str::from_utf8(&constant[3..]) {
                Ok(text) if text == old => *constant = text_constant(new)?,
                Ok(text) if text.contains(old) => {
                    *constant = text_constant(&text.replace(&format!("L{old};"), &format!("L{new};")))?;
                }
                _ => {}
            }
        }
        Some(())
    }

    pub fn add_class(&mut self, name: &str) -> Option<u16> {
        let name = self.add(text_constant(name)?)?;
        self.add_links(CLASS, &[name])
    }

    pub fn add_method(&mut self, owner: &str, name: &str, descriptor: &str) -> Option<u16> {
        let texts = [self.add(text_constant(name)?)?, self.add(text_constant(descriptor)?)?];
        let links = [self.add_class(owner)?, self.add_links(NAME_AND_TYPE, &texts)?];
        self.add_links(METHOD, &links)
    }

    pub fn set_owner(&mut self, member: u16, class: u16) {
        self.pool[usize::from(member)][1..3].copy_from_slice(&class.to_be_bytes());
    }

    /// Points method references such as `Math::random` at a static method.
    pub fn redirect_handles(&mut self, old: u16, new: u16) {
        for constant in &mut self.pool {
            if constant.first() == Some(&METHOD_HANDLE) && constant[2..] == old.to_be_bytes() {
                *constant = [[METHOD_HANDLE, HANDLE_OF_STATIC], new.to_be_bytes()].concat();
            }
        }
    }

    /// Where in the body each instruction of each method begins.
    pub fn instructions(&self) -> Option<Vec<usize>> {
        let body = &self.body;
        let mut starts = Vec::new();
        let mut at = 8 + 2 * number(body, 6, 2)?;
        for _fields_then_methods in 0..2 {
            let members = number(body, at, 2)?;
            at += 2;
            for _ in 0..members {
                let attributes = number(body, at + 6, 2)?;
                at += 8;
                for _ in 0..attributes {
                    if self.text_at(self.operand(at)?)? == "Code" {
                        let first = at + 14;
                        let code = body.get(first..first + number(body, at + 10, 4)?)?;
                        let mut offset = 0;
                        while offset < code.len() {
                            starts.push(first + offset);
                            offset += instruction_length(code, offset)?;
                        }
                    }
                    at += 6 + number(body, at + 2, 4)?;
                }
            }
        }
        Some(starts)
    }

    fn link(&self, index: u16, at: usize) -> Option<u16> {
        Some(number(self.pool.get(usize::from(index))?, at, 2)? as u16)
    }

    fn text_at(&self, index: u16) -> Option<String> {
        Some(String::from_utf8_lossy(self.pool.get(usize::from(index))?.get(3..)?).into_owned())
    }

    fn add_links(&mut self, tag: u8, links: &[u16]) -> Option<u16> {
        self.add([tag].into_iter().chain(links.iter().flat_map(|link| link.to_be_bytes())).collect())
    }

    /// `None` if the pool is full.
    fn add(&mut self, constant: Vec<u8>) -> Option<u16> {
        let count = u16::try_from(self.pool.len() + 1).ok()?;
        self.pool.push(constant);
        Some(count - 1)
    }
}

fn text_constant(text: &str) -> Option<Vec<u8>> {
    Some([&[UTF8], &u16::try_from(text.len()).ok()?.to_be_bytes()[..], text.as_bytes()].concat())
}

/// An unsigned big-endian number of so many bytes.
fn number(bytes: &[u8], at: usize, width: usize) -> Option<usize> {
    Some(bytes.get(at..at + width)?.iter().fold(0, |number, byte| number << 8 | usize::from(*byte)))
}

/// JVMS chapter 6.
fn instruction_length(code: &[u8], at: usize) -> Option<usize> {
    const TABLE_SWITCH: u8 = 0xaa;
    const LOOKUP_SWITCH: u8 = 0xab;
    const WIDE: u8 = 0xc4;
    const INCREMENT: u8 = 0x84;
    let table = (at + 1).next_multiple_of(4);
    Some(match code[at] {
        TABLE_SWITCH => {
            let (low, high) = (number(code, table + 4, 4)? as u32, number(code, table + 8, 4)? as u32);
            table + 16 + 4 * high.wrapping_sub(low) as usize - at
        }
        LOOKUP_SWITCH => table + 8 + 8 * number(code, table + 4, 4)? - at,
        WIDE if *code.get(at + 1)? == INCREMENT => 6,
        0xb9 | 0xba | 0xc8 | 0xc9 => 5,
        WIDE | 0xc5 => 4,
        0x11
        | 0x13
        | 0x14
        | INCREMENT
        | 0x99..=0xa8
        | 0xb2..=0xb8
        | NEW
        | 0xbd
        | 0xc0
        | 0xc1
        | 0xc6
        | 0xc7 => 3,
        0x10 | 0x12 | 0x15..=0x19 | 0x36..=0x3a | 0xa9 | 0xbc => 2,
        _ => 1,
    })
}
