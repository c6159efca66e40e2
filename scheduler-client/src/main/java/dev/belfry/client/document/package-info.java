/**
 * Jobs and triggers as users write them. REST, the jobs file, export, diffs and the dashboard's
 * form all read and write these records, whose methods are the only mapping to the model. A record
 * component is a field in REST and, in kebab case, a key in a jobs file.
 */
@NullMarked
package dev.belfry.client.document;

import org.jspecify.annotations.NullMarked;
