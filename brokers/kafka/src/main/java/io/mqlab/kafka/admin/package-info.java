/** What a run makes on the cluster, and asks of it. */
@NullMarked
package io.mqlab.kafka.admin;

import org.jspecify.annotations.NullMarked;
