/** The part of a cluster that one caller of the service may access. */
@NullMarked
package dev.belfry.jdbc.internal.scope;

import org.jspecify.annotations.NullMarked;
