"""Work that spans history and the inbox: scanning, watching, forgetting and transfer."""
