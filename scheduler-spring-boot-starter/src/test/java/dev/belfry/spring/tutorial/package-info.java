/** The application that docs/tutorial.md builds. */
@NullMarked
package dev.belfry.spring.tutorial;

import org.jspecify.annotations.NullMarked;
