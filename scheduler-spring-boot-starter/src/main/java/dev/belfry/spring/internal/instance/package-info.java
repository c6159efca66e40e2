/** Registers the instances of an application, and what each declares. */
@NullMarked
package dev.belfry.spring.internal.instance;

import org.jspecify.annotations.NullMarked;
