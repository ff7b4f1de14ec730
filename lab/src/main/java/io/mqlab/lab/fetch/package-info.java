/** Fetching brokers into the cache. */
@NullMarked
package io.mqlab.lab.fetch;

import org.jspecify.annotations.NullMarked;
