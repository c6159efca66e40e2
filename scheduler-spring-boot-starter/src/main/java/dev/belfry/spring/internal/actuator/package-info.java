/** The health indicator and the Micrometer meters. */
@NullMarked
package dev.belfry.spring.internal.actuator;

import org.jspecify.annotations.NullMarked;
