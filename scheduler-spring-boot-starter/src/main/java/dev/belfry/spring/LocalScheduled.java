package dev.belfry.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Leaves a {@code @Scheduled} method, or all those of a class, to Spring's own scheduler, so that
 * it runs on every instance. Use it for work on an instance's own state, such as a cache.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface LocalScheduled {}
