package cue

func japanese() language {
	return language{
		Explains: `ため|ので|原因|理由|なぜなら|によって|代わりに|修正し`,
		Intends:  `^まず|^次に|確認します`,
		Reverses: `削除しました|削除した|取り除きました|廃止しました|廃止した|無効にしました|元に戻しました|やめました`,
		Retracts: `間違っていました|間違えました|誤りでした|^訂正|本当の原因|^おっしゃる通り`,
		Objects:  `^いいえ|^いや|^違う|^違います|元に戻して|まだ直って`,
		Negates:  `ません|もし|場合`,
	}
}
