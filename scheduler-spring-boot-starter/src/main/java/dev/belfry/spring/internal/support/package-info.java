/** Utilities that the other packages of the starter share. */
@NullMarked
package dev.belfry.spring.internal.support;

import org.jspecify.annotations.NullMarked;
