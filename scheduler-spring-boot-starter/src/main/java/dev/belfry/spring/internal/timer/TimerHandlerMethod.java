package dev.belfry.spring.internal.timer;

import dev.belfry.RunContext;
import dev.belfry.TimerType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * A method with the annotation, whose signature is valid.
 *
 * @param typeName empty to select the type by its payload class
 */
record TimerHandlerMethod(
    String beanName,
    Class<?> beanClass,
    Method method,
    String typeName,
    List<Class<?>> declaredIn) {
  TimerHandlerMethod {
    Class<?>[] parameters = method.getParameterTypes();
    boolean takesPayload =
        (parameters.length == 1 || (parameters.length == 2 && parameters[1] == RunContext.class))
            && parameters[0] != RunContext.class;
    if (!takesPayload
        || method.getReturnType() != void.class
        || Modifier.isStatic(method.getModifiers())) {
      throw new IllegalStateException(
          "The @TimerHandler method %s.%s must be an instance method that returns void and takes (payload) or (payload, RunContext)"
              .formatted(beanName, method.getName()));
    }
  }

  String getName() {
    return beanName + "." + method.getName();
  }

  /** Throws IllegalStateException unless exactly one type matches. */
  TimerType<?> selectType(Collection<TimerType<?>> typeBeans) {
    Class<?> parameter =
        ClassUtils.resolvePrimitiveIfNecessary(
            ResolvableType.forMethodParameter(method, 0, beanClass).toClass());
    List<TimerType<?>> matches =
        Stream.concat(typeBeans.stream(), findConstants(parameter))
            .filter(type ->
                typeName.isEmpty()
                    ? getPayloadClass(type) == parameter
                    : type.name().equals(typeName))
            .toList();
    String criterion =
        typeName.isEmpty()
            ? "has the payload class " + parameter.getName()
            : "is named '" + typeName + "'";
    if (matches.isEmpty()) {
      throw createError(
          "no TimerType %s. Make it a static field of %s or a bean, or name its class in declaredIn"
              .formatted(criterion, beanClass.getName()));
    }
    if (matches.stream().map(TimerType::spec).distinct().count() > 1) {
      throw createError(
          "more than one TimerType %s. %s"
              .formatted(
                  criterion,
                  typeName.isEmpty()
                      ? "Give the annotation the type's name"
                      : "Their guarantees or options differ"));
    }
    TimerType<?> type = matches.getFirst();
    if (!parameter.isAssignableFrom(getPayloadClass(type))) {
      throw createError(
          "it takes a %s, but the payload class of %s is %s"
              .formatted(parameter.getName(), type, type.payloadClass().getName()));
    }
    return type;
  }

  private static Class<?> getPayloadClass(TimerType<?> type) {
    return ClassUtils.resolvePrimitiveIfNecessary(type.payloadClass());
  }

  private Stream<TimerType<?>> findConstants(Class<?> payloadClass) {
    List<TimerType<?>> constants = new ArrayList<>();
    Stream<Class<?>> nearbyClasses =
        Stream.<Class<?>>of(beanClass, payloadClass)
            .flatMap(
                type -> Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getEnclosingClass));
    Stream.concat(declaredIn.stream(), nearbyClasses)
        .forEach(holder ->
            ReflectionUtils.doWithFields(
                holder,
                field -> {
                  ReflectionUtils.makeAccessible(field);
                  if (field.get(null) instanceof TimerType<?> type) {
                    constants.add(type);
                  }
                },
                field ->
                    field.getType() == TimerType.class && Modifier.isStatic(field.getModifiers())));
    return constants.stream();
  }

  IllegalStateException createError(String cause) {
    return new IllegalStateException(
        "The @TimerHandler method " + getName() + " cannot be registered: " + cause);
  }
}
