/** Programs that show Belfry at work. Each is run by a test. */
@NullMarked
package dev.belfry.examples;

import org.jspecify.annotations.NullMarked;
