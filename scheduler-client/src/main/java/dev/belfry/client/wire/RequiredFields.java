package dev.belfry.client.wire;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.introspect.AnnotatedParameter;
import tools.jackson.databind.introspect.NopAnnotationIntrospector;

/**
 * Tells Jackson that a record's component must be given unless it is {@code @Nullable}, primitive,
 * or left out by its own record when empty.
 */
final class RequiredFields extends NopAnnotationIntrospector {
  private static final long serialVersionUID = 1L;

  /** Cached, because each call of {@code getRecordComponents} parses all their annotations. */
  private static final ClassValue<List<Boolean>> REQUIRED_COMPONENTS =
      new ClassValue<>() {
        @Override
        protected List<Boolean> computeValue(Class<?> owner) {
          return owner.isRecord() && !owner.isAnnotationPresent(JsonInclude.class)
              ? Stream.of(owner.getRecordComponents()).map(RequiredFields::isRequired).toList()
              : List.of();
        }
      };

  @Override
  public @Nullable Boolean hasRequiredMarker(MapperConfig<?> config, AnnotatedMember member) {
    return isRequired(member) ? Boolean.TRUE : null;
  }

  @Override
  public JsonSetter.Value findSetterInfo(MapperConfig<?> config, Annotated member) {
    return isRequired(member)
        ? JsonSetter.Value.forValueNulls(Nulls.FAIL)
        : JsonSetter.Value.empty();
  }

  private static boolean isRequired(Annotated member) {
    if (!(member instanceof AnnotatedParameter parameter)) {
      return false;
    }

    List<Boolean> required = REQUIRED_COMPONENTS.get(parameter.getDeclaringClass());
    return parameter.getOwner().getParameterCount() == required.size()
        && required.get(parameter.getIndex());
  }

  private static boolean isRequired(RecordComponent component) {
    return !component.getType().isPrimitive()
        && !component.getAccessor().isAnnotationPresent(JsonInclude.class)
        && !component.getAnnotatedType().isAnnotationPresent(Nullable.class);
  }
}
