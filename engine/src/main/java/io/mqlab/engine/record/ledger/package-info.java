/** Which messages were sent and read, in bitmaps. */
@NullMarked
package io.mqlab.engine.record.ledger;

import org.jspecify.annotations.NullMarked;
