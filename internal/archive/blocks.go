package archive

import (
	"fmt"
	"hash/crc32"
)

// A Block is a run of a conversation's turns, by which a reader tells what has changed without decoding the rest.
type Block struct {
	Turns int
	Sum   uint32 // of their lines
}

// blockSize is the bytes after which a block ends.
const blockSize = 64 << 10

// A Growth is a conversation without the blocks at its start that a reader has.
type Growth struct {
	*Conversation         // nil if there is none
	Blocks        []Block // all of them, and at least one
	Kept          int     // how many the reader has; never the last
}

// GrowthOf returns a whole conversation as one block.
func GrowthOf(c *Conversation) Growth {
	return Growth{Conversation: c, Blocks: []Block{{Turns: len(c.Turns)}}}
}

// ReadGrowth is [Archive.Read] for a reader that has some blocks from an earlier time.
func (a Archive) ReadGrowth(session string, has []Block) (g Growth, err error) {
	g.Conversation, err = explained(a.load(session, func(h Header, lines [][]byte) {
		g.Blocks, g.Kept = blocksOf(h, lines), 0
		for g.Kept < min(len(has), len(g.Blocks))-1 && has[g.Kept] == g.Blocks[g.Kept] {
			turns := g.Blocks[g.Kept].Turns
			clear(lines[:turns])
			lines = lines[turns:]
			g.Kept++
		}
	}))
	return g, err
}

func blocksOf(h Header, lines [][]byte) []Block {
	empty := Block{Sum: crc32.ChecksumIEEE(fmt.Append(nil, h.Started.Unix()))} // which dates its turns
	blocks, size := []Block{empty}, 0
	for _, line := range lines {
		if size >= blockSize {
			blocks, size = append(blocks, empty), 0
		}
		last := &blocks[len(blocks)-1]
		last.Turns, last.Sum = last.Turns+1, crc32.Update(last.Sum, crc32.IEEETable, line)
		size += len(line)
	}
	return blocks
}
