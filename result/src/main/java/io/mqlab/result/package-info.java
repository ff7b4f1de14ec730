/** What every kind of result has in common. */
@NullMarked
package io.mqlab.result;

import org.jspecify.annotations.NullMarked;
