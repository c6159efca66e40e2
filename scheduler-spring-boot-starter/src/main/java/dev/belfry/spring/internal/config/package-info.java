/** The settings that the starter reads from Spring. */
@NullMarked
package dev.belfry.spring.internal.config;

import org.jspecify.annotations.NullMarked;
