use lastmove_terms::*;
pub fn p(t:&Terms,v:&Polynomial)->String{ let s:Vec<String>=v.terms().map(|(m,f)|{let mut x:Vec<String>=m.iter().map(|&a|at(t,a)).collect(); if x.is_empty()||f.to_string()!="1"{x.insert(0,f.to_string())} x.join("*")}).collect(); if s.is_empty(){"0".into()}else{s.join("+")}}
pub fn at(t:&Terms,a:u32)->String{ let o=t.atom(a); if let Some(pl)=t.place(a){return format!("{pl:?}").replace("Parameter","p").replace("Key","k").replace(['(',')'],"")} if matches!(o.symbol,Symbol::Fold(..)|Symbol::Witness(_)) && !mentions(t,a) {return format!("#{a}")} full(t,a)}
fn mentions(t:&Terms,a:u32)->bool{t.place(a).is_some()||t.atom(a).given.iter().flat_map(Polynomial::atoms).any(|b|mentions(t,b))}
pub fn full(t:&Terms,a:u32)->String{ let o=t.atom(a); format!("{}({})",o.symbol.name().chars().take(22).collect::<String>(),o.given.iter().map(|g|p(t,g)).collect::<Vec<_>>().join(","))}
pub fn f(t:&Terms,v:&Formula)->String{match v{Formula::AtLeast(x)=>format!("{}>=0",p(t,x)),Formula::All(x)=>format!("({})",x.iter().map(|y|f(t,y)).collect::<Vec<_>>().join(" & ")),Formula::Any(x)=>format!("({})",x.iter().map(|y|f(t,y)).collect::<Vec<_>>().join(" | "))}}
