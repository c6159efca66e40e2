/** Declares job, trigger and calendar beans, and retires those that were removed. */
@NullMarked
package dev.belfry.spring.internal.beans;

import org.jspecify.annotations.NullMarked;
