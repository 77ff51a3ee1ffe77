//! What types become, and how values cross between old and new types.

use std::sync::Arc;

use implir_ir::grow_stack;
use implir_ir::prelude::*;
use smallvec::smallvec;

use super::Decline;

type TypeRule = dyn Fn(Type) -> Option<Result<TypeList, Decline>> + Send + Sync;
type Materialization =
    dyn Fn(&mut Builder<'_>, &[ValueId], &[Type]) -> Option<ValueList> + Send + Sync;

/// Maps each type to any number of types.
///
/// The first rule that answers counts. Without one, a function type is converted part by part and
/// any other type stays. What a rule gives must need no further conversion.
///
/// ```
/// use implir_ir::Type;
/// use implir_passes::conversion::TypeConverter;
///
/// let types = TypeConverter::default()
///     .one(|ty| ty.is_index().then_some(Type::I32))
///     .many(|ty| Some([ty.as_complex()?; 2]));
/// let converted = types.convert([Type::INDEX, Type::complex(Type::F32), Type::I1]).unwrap();
/// assert_eq!(*converted, [Type::I32, Type::F32, Type::F32, Type::I1]);
/// ```
#[derive(Clone, Default)]
pub struct TypeConverter {
    rules: Vec<Arc<TypeRule>>,
    materializations: Vec<Arc<Materialization>>,
}

impl TypeConverter {
    /// Adds a rule that gives one type for another.
    #[must_use]
    pub fn one(self, rule: impl Fn(Type) -> Option<Type> + Send + Sync + 'static) -> Self {
        self.many(move |ty| Some([rule(ty)?]))
    }

    /// Adds a rule that gives several types for one, or none to drop its values.
    #[must_use]
    pub fn many<I: IntoIterator<Item = Type>>(
        mut self,
        rule: impl Fn(Type) -> Option<I> + Send + Sync + 'static,
    ) -> Self {
        self.rules.push(Arc::new(move |ty| {
            Some(Ok(rule(ty)?.into_iter().collect()))
        }));
        self
    }

    /// Adds a rule by which some types can neither stay nor be converted.
    #[must_use]
    pub fn refuse(
        mut self,
        picks: impl Fn(Type) -> bool + Send + Sync + 'static,
        why: &'static str,
    ) -> Self {
        let refusal = move |ty| Err(format!("'{ty}' cannot be converted: {why}").into());
        self.rules
            .push(Arc::new(move |ty| picks(ty).then(|| refusal(ty))));
        self
    }

    /// Adds a way to compute values of the given types from the given values. It is offered each
    /// cast that has not cancelled by the end, whether to the old types or to the new.
    /// If it returns `None` it must have built nothing.
    #[must_use]
    pub fn materialize(
        mut self,
        build: impl Fn(&mut Builder<'_>, &[ValueId], &[Type]) -> Option<ValueList>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        self.materializations.push(Arc::new(build));
        self
    }

    /// What these types become, in a row.
    ///
    /// # Errors
    /// If one of them is [refused](TypeConverter::refuse).
    pub fn convert(&self, types: impl IntoIterator<Item = Type>) -> Result<TypeList, Decline> {
        let mut converted = TypeList::new();
        for ty in types {
            converted.extend(self.convert_one(ty)?);
        }
        Ok(converted)
    }

    /// Whether a type stays as it is.
    pub fn is_legal(&self, ty: Type) -> bool {
        self.convert_one(ty)
            .is_ok_and(|converted| *converted == [ty])
    }

    pub(super) fn convert_one(&self, ty: Type) -> Result<TypeList, Decline> {
        if let Some(answer) = self.rules.iter().find_map(|rule| rule(ty)) {
            return answer;
        }
        let Some(function) = ty.as_function() else {
            return Ok(smallvec![ty]);
        };
        let convert = |types: &[Type]| grow_stack(|| self.convert(types.iter().copied()));
        Ok(smallvec![Type::function(
            &convert(&function.inputs)?,
            &convert(&function.results)?
        )])
    }

    /// Whether the op's operands, results and block arguments all have legal types.
    pub(super) fn accepts(&self, op: Op<'_>) -> bool {
        let arguments = op
            .regions()
            .iter()
            .flat_map(Region::blocks)
            .map(Block::arguments);
        let lists = [op.operands(), op.results()].into_iter().chain(arguments);
        lists.flat_map(Values::types).all(|ty| self.is_legal(ty))
    }

    pub(super) fn changes_nothing(&self) -> bool {
        self.rules.is_empty()
    }

    /// Replaces a cast with what the first willing materialization builds.
    pub(super) fn realize(&self, ir: &mut Ir, cast: OpId) {
        let (inputs, types) = (
            ir.op(cast).operands().id_list(),
            ir.op(cast).results().type_list(),
        );
        let mut b = Builder::before(ir, cast);
        let mut ways = self.materializations.iter();
        if let Some(values) = ways.find_map(|build| build(&mut b, &inputs, &types)) {
            ir.replace_op(cast, &values);
        }
    }
}
