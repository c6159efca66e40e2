package dev.belfry.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a bean's method the handler of a {@link dev.belfry.TimerType}, and declares that type. The
 * method returns void, and takes the payload and, optionally, a {@link dev.belfry.RunContext}.
 *
 * <p>The type is a bean, or a static field of the bean's class, the payload's class, a class that
 * encloses one of those, or {@link #declaredIn}.
 *
 * <p>If the method is {@code @Transactional} on the scheduler's DataSource, the run is completed in
 * that transaction, so the method's writes take effect exactly once.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface TimerHandler {
  /** The type's name. By default, the only type whose payload class is the method's parameter. */
  String value() default "";

  /** Further classes in whose static fields to look for the type. */
  Class<?>[] declaredIn() default {};
}
