/** Creates a Belfry scheduler for each {@code SchedulerFactoryBean}. */
@NullMarked
package dev.belfry.spring.internal.factory;

import org.jspecify.annotations.NullMarked;
