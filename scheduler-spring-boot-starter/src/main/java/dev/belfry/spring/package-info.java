/** Runs a Spring Boot application's Quartz beans and {@code @Scheduled} methods on Belfry. */
@NullMarked
package dev.belfry.spring;

import org.jspecify.annotations.NullMarked;
